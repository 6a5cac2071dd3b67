"""What a derivation is made of. Fields ending in `_html` hold only markup made here, with users' text escaped."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from analyses.report.derivation.explanations import PARTS
from analyses.report.derivation.t_curve import TCurve
from analyses.report.typesetting import Math

_LONGEST_LATEX = 100  # characters; a longer chain would run off the paper, so each link gets a row


@dataclass(frozen=True)
class Line:
    """One chain such as `β₁ = Sxy/Sxx = 50/26 ≈ 1.92308`. It may wrap before each link."""

    words: str
    subject: Math
    links: tuple[Math, ...] = ()
    remark: str = ""

    @property
    def html(self) -> str:
        links = "".join(link.display for link in self.links)
        words = f'<p class="words">{escape(self.words)}</p>' if self.words else ""
        remark = f'<p class="remark">{escape(self.remark)}</p>' if self.remark else ""
        chain = f'<div class="chain">{self.subject.display}<span>{links}</span></div>'
        return words + chain + remark

    @property
    def latex(self) -> str:
        links = [link.latex for link in self.links]
        return f"{self.subject.latex} &" + (" " if len("".join(links)) <= _LONGEST_LATEX else " \\\\\n&").join(links)


@dataclass(frozen=True)
class WorkedTable:
    content_html: str
    latex: str
    footnote_html: str = ""


@dataclass(frozen=True)
class Step:
    key: str
    title: str
    result_html: str
    why: str
    lines: tuple[Line, ...] = ()
    legend: tuple[tuple[Math, str], ...] = ()  # each symbol that the lines read, in words
    table: WorkedTable | None = None
    lines_above_table: int = 0
    note: str = ""
    curve: TCurve | None = None
    draws_squares: bool = False

    @property
    def opens_part(self) -> str:
        return PARTS.get(self.key, "")

    @property
    def above_html(self) -> str:
        return "".join(line.html for line in self.lines[: self.lines_above_table])

    @property
    def below_html(self) -> str:
        return "".join(line.html for line in self.lines[self.lines_above_table :])

    @property
    def legend_html(self) -> str:
        return "".join(f"<div><dt>{sign.inline}</dt><dd>{escape(words)}</dd></div>" for sign, words in self.legend)

    @property
    def latex(self) -> str:
        above, below = self.lines[: self.lines_above_table], self.lines[self.lines_above_table :]
        blocks = [_aligned(above), self.table and self.table.latex, _aligned(below)]
        return "\n".join(f"\\[\n{block}\n\\]" for block in blocks if block)


def _aligned(lines: Sequence[Line]) -> str:
    latex = " \\\\\n".join(line.latex for line in lines)
    return f"\\begin{{aligned}}\n{latex}\n\\end{{aligned}}" if "\n" in latex else latex.replace("&", "")


@dataclass(frozen=True)
class Derivation:
    steps: Sequence[Step]
