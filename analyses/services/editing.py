"""Reading an edited grid so that whatever was not edited keeps its meaning."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from analyses.options import Fields, fields_of_options
from analyses.services.access import Opened
from analyses.services.data import Data, Upload
from analyses.services.grid import Cells, Origins
from analyses.services.grid_reading import GridReading
from analyses.services.loading import load_outline, load_table
from analyses.services.matching import Match, equal_pairs, rows_by_value, same_columns, with_changed_in_place
from analyses.services.reopening import plain_cells, reopened
from analyses.tables import Column, ColumnInfo, Kind, Table, way_of
from analyses.tables.cells.patterns import VALUES, classify
from analyses.text.notices import Refusal

_NO_UNIT = "(-)"  # a lone unit beside blank cells would be taken for a name
_LASTING_OVERRIDES = ("decimal", "date_order", "totals")
# What may be said of a column of each kind, in the order that is tried. The first stands for the column's own type.
_PINS: dict[str, Collection[Kind]] = {
    "": tuple(Kind),
    **dict.fromkeys(("comma", "point", "decimals", "thousands", "duration"), (Kind.NUMBER,)),
    **dict.fromkeys(("dmy", "mdy", "ymd"), (Kind.DATE,)),
}


@dataclass(frozen=True)
class Edited:
    upload: Upload
    data: Data
    reading: Fields  # that gives this data from its upload
    match: Match


def match_by_value(opened: Opened, data: Data) -> Match:
    """Matches rows and columns by their values, for text that replaced the grid's cells."""
    before = [info.name for info in load_outline(opened.analysis.dataset).columns]
    columns = same_columns(before, [info.name for info in data.outline.columns])
    rows = rows_by_value(load_table(opened.analysis.dataset, before), data.table, columns, only_equal=True)
    return Match(columns, rows, untraced=set(opened.fit.spec.exclude) - rows.keys())


def read_edited(opened: Opened, cells: Cells) -> Edited:
    dataset = opened.analysis.dataset
    outline = load_outline(dataset)
    stored = load_table(dataset, [info.name for info in outline.columns])
    edit = _Edit(stored, reopened(dataset, stored), cells)
    overrides = fields_of_options(outline.overrides)
    fields = {name: overrides[name] for name in _LASTING_OVERRIDES if name in overrides}
    fields["read_as"] = list(edit.renamed_ways(outline.ways_asked))
    trial = edit.with_values_kept(edit.with_rows_kept(cells, fields))
    trial = edit.with_units_kept(trial)
    return Edited(trial.upload, edit.described_as_before(trial), trial.fields, edit.match(trial))


class _Edit:
    """The saved table, its cells as the grid showed them, and the cells that came back. Positions are from 0."""

    def __init__(self, stored: Table, shown: Cells, cells: Cells) -> None:
        self.stored, self.shown, self.cells = stored, shown, cells
        # Between commas, a comma in a number marks thousands; the separator is part of what the cells mean.
        self.separator = "comma" if stored.reading.options.separator == "comma" else "tab"
        origins = cells.origins or Origins()
        known = _known(origins.columns, len(shown.names), len(cells.names))
        self.columns = equal_pairs(shown.names, cells.names, known)
        if not known:
            self.columns = with_changed_in_place(self.columns, len(shown.names), len(cells.names))
        before = [tuple(row[old] for old in self.columns) for row in shown.rows]
        after = [tuple(row[new] for new in self.columns.values()) for row in cells.rows]
        self.rows = equal_pairs(before, after, _known(origins.rows, len(before), len(after)))
        if cells.origins is None:
            in_place = with_changed_in_place(self.rows, len(before), len(after)).items()
            self.rows = {old: new for old, new in in_place if set(before[old]) & set(after[new]) - {""}}

    def renamed_ways(self, ways: Sequence[tuple[str, str]]) -> Iterator[str]:
        """The `read_as` values that give each column its way in its new place."""
        for column, way in ways:
            old = list(self.shown.names).index(column)
            if old in self.columns and self.cells.names[self.columns[old]]:
                place = len([name for name in self.cells.names[: self.columns[old] + 1] if name])
                reference = f"#{place}"
                while reference in self.cells.names:  # A column of that name would be found first.
                    reference = reference.replace("#", "#0")
                yield f"{reference}={way}"

    def with_rows_kept(self, cells: Cells, fields: Fields) -> GridReading:
        """A reading in which what was a row is still a row, whatever it looks like among its new neighbours."""
        try:
            trial = GridReading(cells, fields, self.separator)
        except Refusal as refusal:
            if not refusal.options or refusal.field != "totals":
                raise
            trial = GridReading(cells, {**fields, "totals": ["keep"]}, self.separator)
        dropped = [new for new in self.rows.values() if new not in trial.rows and any(cells.rows[new])]
        if not dropped:
            return trial
        return trial.again({"totals": ["keep"], "keep_line": [str(trial.line_numbers[new]) for new in dropped]})

    def with_values_kept(self, trial: GridReading) -> GridReading:
        """A reading in which unedited cells keep their values, even if the cell that settled them was edited."""
        trial = self._pinned(trial)
        if not (moved := self._moved(trial)):
            return trial
        rows = [list(row) for row in self.cells.rows]
        for old in moved:
            plain = plain_cells(self.stored, self.stored.columns[old], range(self.stored.row_count))
            for was, now in self.rows.items():
                if rows[now][self.columns[old]] == self.shown.rows[was][old]:
                    rows[now][self.columns[old]] = plain[was] or self.shown.rows[was][old]
        return self._pinned(trial.again({}, replace(self.cells, rows=rows)))

    def _pinned(self, trial: GridReading) -> GridReading:
        for way in _PINS:
            if not (moved := self._moved(trial)):
                break
            infos = {old: self.stored.columns[old].info for old in moved}
            entries = {
                old: f"{self._now(trial, old).info.name}={way or way_of(info)}"
                for old, info in infos.items()
                if info.kind in _PINS[way]
            }
            if entries and (mended := moved - self._moved(trial.again({"read_as": list(entries.values())}))):
                trial = trial.again({"read_as": [entry for old, entry in entries.items() if old in mended]})
        return trial

    def _now(self, trial: GridReading, old: int) -> Column:
        return trial.columns[self.columns[old]]

    def _surviving(self, trial: GridReading) -> list[int]:
        return [old for old, new in self.columns.items() if new in trial.columns]

    def _has_new_cells(self, old: int) -> bool:
        return not set(self.cells.column(self.columns[old])) <= {"", *self.shown.column(old)}

    def _moved(self, trial: GridReading) -> set[int]:
        """The columns in which a cell that was not edited has another value, or is asked about afresh."""
        return {old for old in self._surviving(trial) if self._has_moved(trial, old)}

    def _has_moved(self, trial: GridReading, old: int) -> bool:
        before, after = self.stored.columns[old], self._now(trial, old)
        shown, cells = self.shown.column(old), self.cells.column(self.columns[old])
        if before.info.question:
            return False
        if before.info.kind is Kind.TEXT and any(classify(cell) not in VALUES for cell in set(shown) - set(cells)):
            return False  # Mending its words may well make it a column of numbers.
        if after.info.question and not self._has_new_cells(old):
            return True
        meant = defaultdict(set)
        for cell, value in zip(shown, before.values.to_pylist(), strict=True):
            meant[cell].add(value)
        values = after.values.to_pylist()
        kept = (row for row in self.rows.values() if row in trial.rows and cells[row] in meant)
        return any(values[trial.rows[row]] not in meant[cells[row]] for row in kept)

    def with_units_kept(self, trial: GridReading) -> GridReading:
        """A reading with a row of the units that the grid's cells do not carry, since the grid has no such row."""
        units = [""] * len(self.cells.names)
        for old in self._surviving(trial):
            before, after = self.stored.columns[old].info, self._now(trial, old).info
            names_its_own = after.name != before.name and after.name.endswith((")", "]"))
            if before.unit and not after.unit and not names_its_own:
                units[self.columns[old]] = f"({before.unit})"
        if not any(units):
            return trial
        kept = ["", *(str(int(line) + 1) for line in trial.fields.get("keep_line", ()))]
        row = [unit or (_NO_UNIT if name else "") for unit, name in zip(units, self.cells.names, strict=True)]
        with_units = trial.again({"keep_line": kept}, units=row)
        is_harmless = self.match(with_units) == self.match(trial) and self._moved(with_units) <= self._moved(trial)
        return with_units if is_harmless else trial

    def described_as_before(self, trial: GridReading) -> Data:
        """The data, with each untouched column's old notes and labels. Only new cells settle an open question."""
        infos: dict[str, ColumnInfo] = {}
        for old in self._surviving(trial):
            before, after = self.stored.columns[old], self._now(trial, old)
            if self._has_new_cells(old):
                continue
            untouched = before.info.name == after.info.name and before.values.equals(after.values)
            question = before.info.question and (after.info.question or before.info.question)
            if untouched or question:
                infos[after.info.name] = replace(before.info if untouched else after.info, question=question)
        data = trial.data
        columns = tuple(replace(column, info=infos.get(column.info.name, column.info)) for column in data.table.columns)
        outline = replace(data.outline, columns=tuple(column.info for column in columns))
        return replace(data, table=replace(data.table, columns=columns), outline=outline)

    def match(self, trial: GridReading) -> Match:
        columns = {self.shown.names[old]: self._now(trial, old).info.name for old in self._surviving(trial)}
        rows = {old + 1: trial.rows[new] + 1 for old, new in self.rows.items() if new in trial.rows}
        has_strangers = len(rows) < trial.data.table.row_count
        untraced = [old + 1 for old in range(self.stored.row_count) if has_strangers and old not in self.rows]
        return Match(columns, rows, untraced)


def _known(origins: Sequence[int | None], count_before: int, count_after: int) -> Mapping[int, int]:
    return {old - 1: new for new, old in enumerate(origins[:count_after]) if old and 0 < old <= count_before}
