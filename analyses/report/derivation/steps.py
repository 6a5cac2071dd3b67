"""What a derivation is made of. Fields ending in `_html` hold only markup made here, with users' text escaped."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from analyses.report.derivation.explanations import PARTS
from analyses.report.derivation.t_curve import TCurve
from analyses.report.typesetting import Math, chained


@dataclass(frozen=True)
class Line:
    """One chain such as `β₁ = Sxy/Sxx = 50/26 ≈ 1.92308`. It may wrap before each link."""

    words: str
    subject: Math
    links: tuple[Math, ...] = ()
    remark: str = ""

    @property
    def html(self) -> str:
        links = "".join(f"<span>{link.display}</span>" for link in self.links)
        words = f'<p class="words">{escape(self.words)}</p>' if self.words else ""
        remark = f'<p class="remark">{escape(self.remark)}</p>' if self.remark else ""
        chain = f'<div class="chain"><span>{self.subject.display}</span><span class="links">{links}</span></div>'
        return words + chain + remark

    @property
    def latex(self) -> str:
        return f"{self.subject.latex} &{chained(*self.links).latex}"


@dataclass(frozen=True)
class Table:
    caption: str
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
    table: Table | None = None
    note: str = ""
    curve: TCurve | None = None
    draws_squares: bool = False

    @property
    def opens_part(self) -> str:
        return PARTS.get(self.key, "")

    @property
    def lines_html(self) -> str:
        return "".join(line.html for line in self.lines)

    @property
    def legend_html(self) -> str:
        return "".join(f"<div><dt>{sign.inline}</dt><dd>{escape(words)}</dd></div>" for sign, words in self.legend)

    @property
    def latex(self) -> str:
        lines = " \\\\\n".join(line.latex for line in self.lines)
        blocks = [lines and f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}", self.table and self.table.latex]
        return "\n".join(f"\\[\n{block}\n\\]" for block in blocks if block)


@dataclass(frozen=True)
class Derivation:
    steps: Sequence[Step]
