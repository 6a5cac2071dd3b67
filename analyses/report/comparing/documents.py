"""The side-by-side table as LaTeX, and as HTML that a word processor pastes as a table of its own."""

import re
from collections.abc import Iterator
from html import escape

from pylatexenc.latexencode import (
    RULE_DICT,
    UnicodeToLatexConversionRule,
    UnicodeToLatexEncoder,
    get_builtin_conversion_rules,
)

from analyses.report.comparing.paper import PaperCell, PaperRow, PaperTable

_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_POWER = re.compile("([⁻⁰¹²³⁴-⁹]+)")
_NOT_A_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[!?`])(?=`)")
_CYRILLIC = range(0x400, 0x530)
# Commands for letters beyond Latin and Greek need packages, so those letters are left for XeLaTeX or LuaLaTeX.
_COMMANDS = {
    **{
        code: command
        for code, command in get_builtin_conversion_rules("defaults")[0].rule.items()
        if code not in _CYRILLIC
    },
    ord("|"): r"\textbar",
}
_ENCODER = UnicodeToLatexEncoder(
    conversion_rules=[UnicodeToLatexConversionRule(RULE_DICT, _COMMANDS)], unknown_char_warning=False
)
_RULE = "0.75pt solid black"
# The format keeps a spreadsheet from taking a name for a formula, or (1.5) for a negative number.
_CELL_STYLE = r"padding:1pt 6pt;mso-number-format:'\@'"


def latex_text(text: str) -> str:
    """Text that LaTeX prints as it stands."""
    parts = _POWER.split(re.sub(r"[\x00-\x20]+", " ", text))
    written = (
        f"$^{{{part.translate(_SUPERSCRIPTS)}}}$" if position % 2 else _ENCODER.unicode_to_latex(part)
        for position, part in enumerate(parts)
    )
    return _NOT_A_LIGATURE.sub("{}", "".join(written)).replace(r"\ensuremath{-}", "$-$")


def as_latex(table: PaperTable) -> str:
    """The table as a LaTeX `table` that needs no package."""
    rules = (line for rows in table.sections for line in (r"\hline", *map(_latex_row, rows)))
    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\caption{{{latex_text(table.caption)}}}\smallskip",
        rf"\begin{{tabular}}{{l{'c' * len(table.headings)}}}",
        r"\hline",
        _latex_row(PaperRow("", tuple(map(PaperCell, table.headings)))),
        *rules,
        r"\hline",
        r"\end{tabular}",
        rf"\par\smallskip{{\footnotesize\raggedright\emph{{Note.}} {latex_text(table.note)}\par}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _latex_row(row: PaperRow) -> str:
    """One line of the tabular. A label is braced where its [ or * would be taken for part of the line break."""
    label = latex_text(row.label)
    cells = (latex_text(cell.text) + (rf"\rlap{{$^{{{cell.stars}}}$}}" if cell.stars else "") for cell in row.cells)
    return " & ".join([f"{{{label}}}" if label.startswith(("[", "*")) else label, *cells]) + r" \\"


def as_word_html(table: PaperTable) -> str:
    """The table as HTML with its styles on each cell, since Word keeps no others."""
    head = _html_row(PaperRow("", tuple(map(PaperCell, table.headings))), "th", ("top", "bottom"))
    body = "".join(_html_body(table))
    return (
        f'<meta charset="utf-8"><p><i>{escape(table.caption)}</i></p>'
        f'<table style="border-collapse:collapse"><thead>{head}</thead><tbody>{body}</tbody></table>'
        f"<p><i>Note.</i> {escape(table.note)}</p>"
    )


def _html_body(table: PaperTable) -> Iterator[str]:
    for *rows, last in table.sections:
        yield from (_html_row(row, "td", ()) for row in rows)
        yield _html_row(last, "td", ("bottom",))


def _html_row(row: PaperRow, tag: str, ruled: tuple[str, ...]) -> str:
    style = ";".join([_CELL_STYLE, *(f"border-{side}:{_RULE}" for side in ruled)])
    cells = [("left", row.label), *(("center", cell.text + cell.stars) for cell in row.cells)]
    written = (f'<{tag} style="{style};text-align:{side}">{escape(text)}</{tag}>' for side, text in cells)
    return f"<tr>{''.join(written)}</tr>"
