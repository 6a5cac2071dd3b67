"""A working table, with its decimal points in line."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from analyses.by_hand.exact import FIRST_ROWS, LAST_ROWS, ExactRow, Sums
from analyses.by_hand.precision import Shown, all_exact
from analyses.report.derivation.steps import WorkedTable
from analyses.report.typesetting import Math, plain_numeral

_MOST_ROWS = 20
_DIGIT_SPACE, _POINT_SPACE = "\u2007", "\u2008"


@dataclass(frozen=True)
class RowLabels:
    """The rows that tables show: data rows, or the terms of a model."""

    heading: str
    labels: tuple[str, ...]
    skipped: int = 0
    skipped_after: int = 0
    same_units: bool = True  # so that a column can share its decimal places


@dataclass(frozen=True)
class WorkedColumn:
    heading: Math
    cells: list[Shown]
    total: Shown | None = None


def working_table(rows: RowLabels, columns: Sequence[WorkedColumn], footnote_html: str = "") -> WorkedTable:
    written = [list(map(cell_text, column.cells)) for column in columns]
    totals = [_total(column.total) for column in columns]
    padded = (_aligned([text for text, _ in (*column, total)]) for column, total in zip(written, totals, strict=True))
    *texts, foot = zip(*padded, strict=True)
    body = [row_html(label, cells) for label, cells in zip(rows.labels, texts, strict=True)]
    latex = [" & ".join(latex for _, latex in cells) for cells in zip(*written, strict=True)]
    if rows.skipped:
        gap = f'<tr><td class="gap" colspan="{len(columns) + 1}">⋮ {rows.skipped:,} more rows</td></tr>'
        body.insert(rows.skipped_after, gap)
        latex.insert(rows.skipped_after, " & ".join([r"\vdots"] * len(columns)))
    headings = [
        column.heading.inline + ("" if all_exact(column.cells) else "<small>rounded</small>") for column in columns
    ]
    content = f"{head_html(rows.heading, headings)}<tbody>{''.join(body)}</tbody>"
    if any(column.total for column in columns):
        content += f"<tfoot>{row_html('Total', foot)}</tfoot>"
        latex.append(r"\hline " + " & ".join(latex for _, latex in totals))
    return WorkedTable(content, latex_array([column.heading for column in columns], latex), footnote_html)


def cell_text(cell: Shown) -> tuple[str, str]:
    """As HTML and as LaTeX."""
    text, latex = plain_numeral(cell.number)
    return (f"&lt; {text}", f"< {latex}") if cell.is_bound else (text, latex)


def head_html(first: str, headings_html: Sequence[str]) -> str:
    cells = "".join(f'<th scope="col">{heading}</th>' for heading in headings_html)
    return f'<thead><tr><th scope="col" class="text">{first}</th>{cells}</tr></thead>'


def row_html(label: str, cells: Sequence[str], blanks: int = 0) -> str:
    """One row, without end tags: HTML needs none here, and with 50 terms they would be a tenth of the derivation."""
    gap = f"<td colspan={blanks}>" if blanks else ""
    return f'<tr><th scope="row">{escape(label)}{gap}<td>{"<td>".join(cells)}'


def latex_array(headings: Sequence[Math], rows: Sequence[str]) -> str:
    head, body = " & ".join(heading.latex for heading in headings), " \\\\\n".join(rows)
    return f"\\begin{{array}}{{{'r' * len(headings)}}}\n{head} \\\\ \\hline\n{body}\n\\end{{array}}"


def _total(total: Shown | None) -> tuple[str, str]:
    if total is None:
        return "", ""
    text, latex = plain_numeral(total.number)
    return (text, latex) if total.exact else (f"≈ {text}", rf"\approx {latex}")


def _aligned(texts: list[str]) -> list[str]:
    if any("×" in text or "/" in text for text in texts):
        return texts
    places = [len(text.partition(".")[2]) for text in texts]
    most = max(places)

    def padding(own: int) -> str:
        return _DIGIT_SPACE * (most - own) + (_POINT_SPACE if most and not own else "")

    return [text + padding(own) if text else "" for text, own in zip(texts, places, strict=True)]


def shown_rows(sums: Sums) -> tuple[tuple[ExactRow, ...], RowLabels]:
    rows = sums.rows if sums.n <= _MOST_ROWS else (*sums.rows[:FIRST_ROWS], *sums.rows[-LAST_ROWS:])
    return rows, RowLabels("Row", tuple(str(row.number) for row in rows), sums.n - len(rows), FIRST_ROWS)
