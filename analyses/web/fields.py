"""The request fields that describe an analysis, the same for pages and API, to and from their typed forms."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from analyses.model.spec import MAX_DEGREE, RECIPROCAL_WEIGHTS, Filter, ModelSpec, Transform
from analyses.tables import find_column
from analyses.tables.table import ColumnInfo, Kind, ReadOptions
from analyses.tables.typed import typed_number
from analyses.text.notices import Refusal
from analyses.text.wording import MAX_TITLE_LENGTH

Fields = Mapping[str, Sequence[str]]

MAX_REASON_LENGTH = 500
_TRANSFORMS = ", ".join(Transform)

MODEL_FIELDS = {
    "y": "The response: a column's name, or #2 for the second column. Guessed when absent.",
    "x": "A predictor; repeat for several. Guessed when absent.",
    "title": "Defaults to “y against x”.",
    "degree": f"1 to {MAX_DEGREE}, with one x.",
    "intercept": "false fits through the origin.",
    "weights": "A column, 1/x or 1/x^2.",
    "x_transform": f"One of {_TRANSFORMS}.",
    "y_transform": f"One of {_TRANSFORMS}.",
    "robust": "true for HC3 standard errors.",
    "exclude": "A data row's number, from 1.",
    "exclude_reason": "Why rows were excluded; everyone with the link sees it.",
    "filter": "column=low..high keeps a range (either end may be empty); column=level keeps a category.",
    "missing": "column=value: a code, such as -999, that stands for a missing value.",
    "categorical": "A number column to treat as categories.",
    "baseline": "column=level: the category that the others are compared with.",
    "publish": "A private-looking column that the link may show, or * for any. Only the pages ask for it.",
}
READING_FIELDS = {
    "sheet": "A workbook's sheet.",
    "header_row": "The line or sheet row with the names, from 1; 0 for none.",
    "separator": "comma, semicolon, tab, pipe or space.",
    "decimal": "point or comma.",
    "date_order": "dmy, mdy or ymd.",
    "encoding": "Such as utf-8 or cp1252.",
    "totals": "keep, to read rows that look like totals as data.",
    "keep_line": "A line or sheet row, from 1, to read as data.",
    "skip_line": "A line or sheet row, from 1, to pass over.",
    "hidden": "keep or skip, for a sheet's hidden and filtered rows.",
    "read_as": "column=number, date or text; or the answer to a column's question.",
}
REPEATING = (
    "x",
    "publish",
    "exclude",
    "filter",
    "missing",
    "categorical",
    "baseline",
    "keep_line",
    "skip_line",
    "read_as",
)
_ADDING = ("publish", "exclude", "filter", "missing", "keep_line", "skip_line", "read_as")
_FLAGS = {"true": True, "1": True, "yes": True, "on": True, "false": False, "0": False, "no": False, "off": False}


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for name, value in pairs:
        fields.setdefault(name, []).append(value)
    return fields


def pairs_of(fields: Fields) -> tuple[tuple[str, str], ...]:
    return tuple((name, value) for name, values in fields.items() for value in values)


def merged(present: Fields, changes: Fields) -> dict[str, list[str]]:
    """Exclusions, filters and missing codes add to the present ones unless "" clears them; the rest replace."""
    fields = {name: list(values) for name, values in present.items()}
    for name, values in changes.items():
        kept = fields.get(name, []) if name in _ADDING and "" not in values else []
        fields[name] = list(dict.fromkeys([*kept, *values]))
    return fields


def several(fields: Fields, name: str) -> list[str]:
    return [value for value in fields.get(name, ()) if value]


def one(fields: Fields, name: str) -> str | None:
    values = set(several(fields, name))
    if len(values) > 1:
        raise Refusal("bad_option", f"“{name}” takes one value, but was given {len(values)}.", field=name)
    return values.pop() if values else None


def one_line(text: str, name: str, limit: int) -> str:
    line = " ".join(text.replace("\0", "").split())
    if len(line) > limit:
        raise Refusal("bad_option", f"Keep the {name.replace('_', ' ')} within {limit} characters.", field=name)
    return line


def title_from(fields: Fields) -> str:
    return one_line(one(fields, "title") or "", "title", MAX_TITLE_LENGTH)


def read_options_from(fields: Fields) -> ReadOptions:
    header_row = one(fields, "header_row")
    return ReadOptions(
        sheet=one(fields, "sheet"),
        header_row=None if header_row is None else _whole(header_row, "header_row"),
        separator=one(fields, "separator"),
        decimal=one(fields, "decimal"),
        date_order=one(fields, "date_order"),
        encoding=one(fields, "encoding"),
        totals=one(fields, "totals"),
        keep_line=tuple(_whole(line, "keep_line") for line in several(fields, "keep_line")),
        skip_line=tuple(_whole(line, "skip_line") for line in several(fields, "skip_line")),
        hidden=one(fields, "hidden"),
        read_as=tuple(several(fields, "read_as")),
    )


def fields_of_options(options: ReadOptions) -> dict[str, list[str]]:
    given = {name: value for name, value in asdict(options).items() if value not in (None, ())}
    return {name: list(map(str, value if name in REPEATING else [value])) for name, value in given.items()}


def named_columns(fields: Fields, columns: Sequence[ColumnInfo]) -> tuple[str | None, tuple[str, ...]]:
    """The y and x that were asked for, which may be none."""
    y = one(fields, "y")
    return y and find_column(columns, y, "y"), tuple(find_column(columns, x, "x") for x in several(fields, "x"))


def spec_from(fields: Fields, columns: Sequence[ColumnInfo], y: str, x: tuple[str, ...]) -> ModelSpec:
    weights = one(fields, "weights")
    if weights is not None:
        formula = weights.lower().replace(" ", "").replace("²", "^2")
        weights = formula if formula in RECIPROCAL_WEIGHTS else find_column(columns, weights, "weights")
    exclude = tuple(sorted({_whole(row, "exclude") for row in several(fields, "exclude")}))
    reason = one_line(one(fields, "exclude_reason") or "", "exclude_reason", MAX_REASON_LENGTH)
    categorical = (find_column(columns, name, "categorical") for name in several(fields, "categorical"))
    filters = _filters(fields, columns)
    used = (y, *x, weights, *(kept.column for kept in filters))
    return ModelSpec(
        y=y,
        x=x,
        degree=_whole(one(fields, "degree") or "1", "degree"),
        intercept=_flag(fields, "intercept", default=True),
        weights=weights,
        x_transform=_transform(fields, "x_transform"),
        y_transform=_transform(fields, "y_transform"),
        robust=_flag(fields, "robust", default=False),
        exclude=exclude,
        exclude_reason=reason if exclude else "",
        filters=filters,
        missing_codes=tuple(
            (name, typed_number(value, name, "missing"))
            for name, value in _assignments(fields, "missing", columns)
            if name in used  # a code in a column that is no longer used would give away that column's name
        ),
        categorical=tuple(name for name in categorical if name in x),
        baselines=tuple((name, level) for name, level in _assignments(fields, "baseline", columns) if name in x),
    )


def fields_of_spec(spec: ModelSpec) -> dict[str, list[str]]:
    return {
        "y": [spec.y],
        "x": list(spec.x),
        "degree": [str(spec.degree)],
        "intercept": [str(spec.intercept)],
        "weights": [spec.weights or ""],
        "x_transform": [spec.x_transform or ""],
        "y_transform": [spec.y_transform or ""],
        "robust": [str(spec.robust)],
        "exclude": [str(row) for row in spec.exclude],
        "exclude_reason": [spec.exclude_reason],
        "filter": [value for kept in spec.filters for value in filter_values(kept)],
        "missing": [f"{name}={code!r}" for name, code in spec.missing_codes],
        "categorical": list(spec.categorical),
        "baseline": [f"{name}={level}" for name, level in spec.baselines],
        "publish": list(spec.columns),
    }


def filter_values(kept: Filter) -> list[str]:
    return [f"{kept.column}={value}" for value in kept.levels or [f"{kept.low or ''}..{kept.high or ''}"]]


def _filters(fields: Fields, columns: Sequence[ColumnInfo]) -> tuple[Filter, ...]:
    kinds = {column.name: column.kind for column in columns}
    ranges, levels = [], []
    for name, value in _assignments(fields, "filter", columns):
        low, dots, high = value.partition("..")
        if not dots or kinds[name] is Kind.TEXT:
            levels.append((name, value))
        elif low.strip() or high.strip():
            ranges.append(Filter(name, low.strip() or None, high.strip() or None))
        else:
            raise Refusal("bad_option", f"Give at least one end of the range of “{name}”.", field="filter")
    return (*ranges, *(Filter(name, levels=tuple(kept)) for name, kept in grouped(levels).items()))


def _assignments(fields: Fields, name: str, columns: Sequence[ColumnInfo]) -> list[tuple[str, str]]:
    """`column=value` pairs, where either side may itself hold an equals sign."""
    found = []
    for text in several(fields, name):
        exact = [column.name for column in columns if text.startswith(f"{column.name}=")]
        reference = max(exact, key=len, default=text.partition("=")[0])
        if "=" not in text:
            raise Refusal("bad_option", f"Write “{name}” as column=value, not “{text}”.", field=name)
        found.append((find_column(columns, reference, name), text[len(reference) + 1 :]))
    return found


def _whole(text: str, name: str) -> int:
    digits = text.strip()
    if not (digits.isdecimal() and len(digits) < 10):
        raise Refusal("bad_option", f"“{name}” takes a whole number, not “{text}”.", field=name)
    return int(digits)


def _flag(fields: Fields, name: str, *, default: bool) -> bool:
    text = one(fields, name) or str(default)
    if text.strip().lower() not in _FLAGS:
        raise Refusal("bad_option", f"“{name}” is true or false, not “{text}”.", field=name)
    return _FLAGS[text.strip().lower()]


def _transform(fields: Fields, name: str) -> Transform | None:
    text = one(fields, name)
    try:
        return None if text is None else Transform(text.strip().lower())
    except ValueError:
        raise Refusal("bad_option", f"“{name}” is one of {_TRANSFORMS}, not “{text}”.", field=name) from None
