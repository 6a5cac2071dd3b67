"""Columns held apart by spaces are rewritten, line for line, with tabs."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import flags, joined, matches, rewritten
from analyses.tables.cells import patterns as look
from analyses.tables.layout.rows import Profile, Row
from analyses.tables.layout.sampling import later_lines

_TOKEN = r'"[^"]*"|[^ ]+'
_WITH_MARGIN = rf"[-+−(]*[\d.][^ ]* ?(?:{look.PLUS_MINUS}) ?[\d.][^ ]*"
_PHRASE = r"[^ ]+(?: [^ ]+)*"
_WORD = r"(?:[^\d $€£(+.,*?−–—-]|\([A-Za-z]|- [A-Za-z])[^ ]*"
# What one cell may be, from the plainest reading to the boldest.
_CELLS = (
    rf"{_WITH_MARGIN}|{_TOKEN}",
    rf"(?:{look.UNCERTAIN}|{look.MOMENT}|{look.MEASURE}|[^ ]+ [%€]|[$€£] [^ ]+)(?: |$)|{_TOKEN}",
    _PHRASE,
    rf"{_WORD}(?: {_WORD})*|[^ ]+",
    rf"{_WORD}(?:(?: [^ ]+){{0,20}} {_WORD})?|[^ ]+",
)
_NUMBERED_LABEL = rf"{_WORD}(?: {_WORD})*(?: \d+ )?|[^ ]+"  # Trial 1, Trial 2
_LISTED = r"(?<![^ ,])(?<![^ ,] )[^ ,]++(?: [^ ,]++)*+(?=, |,?$)"  # Year, Annual mean, Error
_NAMES = (_TOKEN, _PHRASE, r"[^ ]+(?: [(\[][^)\]]{0,80}[)\]])?", r"[^ ]+(?: [^ A-Z][^ ]*)*")
_LINE_LABEL = re.compile(r"^ *(?:#+|%+ |//|[A-Za-z]+: )")
_SAMPLE = 60
_WIDEST_GAP = 40
# What a way of cutting gains if it gives a cell for each name, and if its cells stand in line.
_FOR_NAMES, _FOR_ALIGNMENT = 0.2, 0.05

Span = tuple[int, int]


@dataclass(frozen=True)
class _Plan:
    cell: str  # one of _CELLS
    count: int
    needed: int  # cells up to the last that holds a value
    spans: list[Span]  # where each column lies, if they are aligned
    cuts: list[int]  # a place in each gap between them


def to_tabs(text: bytes, top: list[Row], profile: Profile) -> bytes:
    start = profile.block[0].line
    body = [_spaced(row.text) for row in profile.block[:: 1 + len(profile.block) // _SAMPLE]]
    above = [row.text for row in top if 0 < len(row.cells) <= 10 * profile.usual_length and row.line < start]
    aligned = b"\t" not in text
    frame = _printed_frame(body, later_lines(text, 3), above[-1]) if aligned and above else None
    plan = (
        frame
        or (_by_gutters(body, above[-1]) if aligned and above else None)
        or _plan(body, [_spaced(line) for line in above[-4:]], aligned=aligned)
    )

    lines = pc.split_pattern(pa.array([text], pa.string()), "\n").flatten()
    tabbed = _split(pc.replace_substring(lines, "\t", "  ") if b"\t" in text else lines, plan)
    if above:
        headings = pa.array([_heading(_spaced(line), plan) for line in above])
        tabbed = pc.coalesce(headings.take(pc.index_in(lines, pa.array(above))), tabbed)
    return pc.binary_join(pa.ListArray.from_arrays([0, len(tabbed)], tabbed), "\n")[0].as_buffer().to_pybytes()


def _spaced(line: str) -> str:
    return line.replace("\t", "  ")


def _spans(cell: str, line: str) -> list[Span]:
    return [(found.start(), found.start() + len(found[0].rstrip())) for found in re.finditer(f"(?! )(?:{cell})", line)]


def _plan(body: list[str], headings: list[str], *, aligned: bool) -> _Plan:
    """The way of cutting that gives the most rows alike, and as many cells as a heading has names."""
    lines = [line for heading in headings for line in _with_and_without_label(heading)]
    names = {len(_spans(name, line)) for line in lines for name in (_LISTED, *_NAMES[:3])}
    scored: list[tuple[float, _Plan]] = []
    labels = [found for line in body if (found := re.search(_TOKEN, line))]
    indent = max(label.end() for label in labels)
    # R and pandas put no name over their row labels.
    names |= {len(line.split()) + 1 for line in headings if line[:indent].isspace()}
    names |= {len(_spans(_TOKEN, line)) + 1 for line in headings if line.startswith('"')}
    labels_repeat = 2 * len({label[0] for label in labels}) <= len(labels)
    quoted = any(line.startswith('"') for line in headings[-1:]) and all(line.startswith('"') for line in body)
    ways = (*_CELLS, _NUMBERED_LABEL) if labels_repeat else _CELLS
    for cell in ways[:2] if quoted else ways:
        cuts = [_spans(cell, line) for line in body]
        rows = [Row(line[start:end].strip('"') for start, end in cut) for line, cut in zip(body, cuts, strict=True)]
        shapes = [tuple(kind is not look.Cell.WORD for kind in row.kinds) for row in rows]
        counts = Counter(shapes)
        usual = max(counts, key=lambda shape: (counts[shape] * (3 if len(shape) in names else 1), len(shape)))
        if scored and (len(usual) < 2 or not any(usual) or any(map(_joins_numbers, rows[:10]))):
            continue
        full = [cut for cut, shape in zip(cuts, shapes, strict=True) if shape == usual]
        columns = [(min(start for start, _ in cut), max(end for _, end in cut)) for cut in zip(*full, strict=True)]
        in_line = aligned and all(left[1] < right[0] for left, right in pairwise(columns))
        needed = len(usual) - usual[::-1].index(True) if any(usual) else 0
        share = sum(len(shape) == len(usual) for shape in shapes) / len(body)
        bonus = (_FOR_NAMES if len(usual) in names else 0) + (_FOR_ALIGNMENT if in_line and len(full) > 2 else 0)
        spans = columns if in_line else []
        gaps = [_clearest(left[1], right[0], body) for left, right in pairwise(spans)]
        scored.append((share * (1 + bonus), _Plan(cell, len(usual), needed, spans, gaps)))
        if share == 1 and (len(usual) in names or not names):
            break
    return max(scored, key=lambda pair: pair[0])[1]


def _printed_frame(body: list[str], later: list[str], heading: str) -> _Plan | None:
    """R and pandas print unnamed row labels on the left, and end every other cell where its name ends."""
    if not heading.startswith(" ") or any(line.startswith(" ") or len(line) != len(heading) for line in body):
        return None
    body = body + [line for line in later if len(line) == len(heading) and line[0].isdecimal()]  # longer row numbers
    used = "".join(" " if set(column) == {" "} else "x" for column in zip(*body, strict=True)) + " "
    ends = [
        end for _, end in _spans(_TOKEN, heading) if used[end] == " " and all(line[end - 1] != " " for line in body)
    ]
    labels = used[: len(heading) - len(heading.lstrip())]
    # Hornet 4 Drive reaches to the last gap before the first name; a row number to the first.
    label_end = (labels.find if body[0].split()[0].isdecimal() else labels.rfind)("x ") + 1
    if not label_end or ends[-1:] != [len(heading)]:
        return None
    spans = list(pairwise([0, label_end, *ends]))
    rows = [Row(line[start:end] for start, end in spans[1:]) for line in body[:10]]
    if not rows[0].values or all(map(_joins_numbers, rows)):
        return None
    return _Plan(_TOKEN, len(spans), rows[0].values[-1] + 2, spans, [label_end, *ends[:-1]])


def _by_gutters(body: list[str], heading: str) -> _Plan | None:
    """In a wide table few rows may be whole, but the gaps between the columns run down through all of them."""
    cuts = [_spans(_TOKEN, line) for line in body]
    used = np.zeros(max(map(len, body)) + 2, bool)
    for start, end in {span for cut in cuts for span in cut}:
        used[start + 1 : end + 1] = True
    spans = [(start, end) for start, end in np.flatnonzero(np.diff(used)).reshape(-1, 2).tolist()]
    names = {len(_spans(name, line)) for line in _with_and_without_label(heading) for name in _NAMES[:3]}
    whole = sum(len(cut) == len(spans) for cut in cuts)
    if len(spans) not in names or max(map(len, cuts)) > len(spans) or 2 * whole > len(body) or len(spans) < 4:
        return None
    return _Plan(
        _TOKEN, len(spans), len(spans), spans, [(left[1] + right[0] + 1) // 2 for left, right in pairwise(spans)]
    )


def _clearest(start: int, end: int, lines: list[str]) -> int:
    """The place nearest the middle of a gap that no cell reaches, not even in a row that is short."""
    middle = (start + end) // 2
    places = sorted(range(start, end), key=lambda place: abs(place - middle))[:_WIDEST_GAP]
    return next((place for place in places if not any(line[place : place + 1].strip() for line in lines)), middle)


def _joins_numbers(row: Row) -> bool:
    words = (row.cells[place] for place in row.filled if place not in row.values)
    return any(len(Row(word.split()[-2:]).values) == 2 for word in words)


def _with_and_without_label(line: str) -> tuple[str, str]:
    return line, _LINE_LABEL.sub(lambda label: " " * len(label[0]), line)


def _heading(line: str, plan: _Plan) -> str:
    """A line above the data: split to as many names as there are columns, or else by where its words stand."""
    if line.startswith(("> ", ">>> ", "# A tibble")):
        return line
    line, bare = _with_and_without_label(line)
    for name in (_LISTED, *_NAMES):
        for text in (bare,) if line.startswith("#   ") else (bare, line):
            if len(cut := _spans(name, text)) == plan.count:
                return "\t".join(text[start:end] for start, end in cut)
    words = [bare[start:end] for start, end in _spans(_TOKEN, bare)]
    if plan.spans and words and (bare.startswith(" ") or "  " in bare.strip()):
        return _by_overlap(bare, plan.spans)
    if len(words) == plan.count - 1 or "  " in bare.strip():
        return "\t".join(words)
    if len(words) == 2 * plan.count:
        return "\t".join(" ".join(words[at : at + 2]) for at in range(0, len(words), 2))
    return line


def _by_overlap(line: str, columns: list[Span]) -> str:
    starts, ends = np.array(columns).T
    cells = [""] * len(columns)
    cut: list[Span] = []
    for start, end in _spans(_PHRASE, line):
        if np.count_nonzero((starts < end) & (ends > start)) > 1:
            # Names may be one space apart, where they are as wide as their columns.
            cut += [(start + left, start + right) for left, right in _spans(_TOKEN, line[start:end])]
        else:
            cut.append((start, end))
    for start, end in cut:
        place = int((np.minimum(ends, end) - np.maximum(starts, start)).argmax())
        if cells[-1] and start > ends[-1]:
            cells.append("")
            place = -1
        cells[place] = f"{cells[place]} {line[start:end]}".strip()
    return "\t".join(cells)


def _split(lines: pa.Array, plan: _Plan) -> pa.Array:
    trimmed = pc.ascii_trim_whitespace(lines)
    tabbed = pc.binary_join(pc.ascii_split_whitespace(trimmed), "\t")
    by_pattern = flags(pc.match_substring(trimmed, '"')) | (plan.cell != _TOKEN)
    if by_pattern.any():
        cut = pc.replace_substring_regex(trimmed.filter(by_pattern), f"({plan.cell}) *", "\\1\t")
        tabbed = pc.replace_with_mask(tabbed, pa.array(by_pattern), pc.ascii_rtrim(cut, "\t"))
    counts = pc.count_substring(tabbed, "\t").to_numpy() + 1
    placed = np.zeros(len(lines), bool)
    if plan.spans:
        # A remark at the end of a row can make up the count for a cell that is missing.
        doubtful = (counts != plan.count) | (matches(trimmed, r" [A-Za-z]\S*$") if plan.needed == plan.count else False)
        by_position, fits = _by_position(lines.filter(doubtful), plan)
        placed[doubtful] = fits
        tabbed = pc.replace_with_mask(tabbed, pa.array(placed), by_position.filter(fits))
    # Nothing shows which cell is missing, so the row is kept whole, to be named as unread.
    return rewritten(tabbed, (counts < plan.needed) & ~placed, lambda short: pc.replace_substring(short, "\t", "  "))


def _by_position(lines: pa.Array, plan: _Plan) -> tuple[pa.Array, np.ndarray]:
    """The lines cut between the columns, and which of them had no cell across a cut."""
    fits = np.ones(len(lines), bool)
    for cut in plan.cuts:
        across = pc.utf8_slice_codeunits(lines, cut - 1, cut + 1)
        fits &= flags(pc.less(pc.utf8_length(pc.ascii_trim_whitespace(across)), 2))
    cells = [pc.utf8_slice_codeunits(lines, start, end) for start, end in pairwise([0, *plan.cuts, 2**30])]
    cells = [pc.ascii_trim_whitespace(cell) for cell in cells]
    if plan.needed == plan.count:
        cells[-1] = pc.replace_substring_regex(cells[-1], f"^({plan.cell}) *", "\\1\t", max_replacements=1)
    return pc.ascii_rtrim(joined(*cells, separator="\t"), "\t"), fits
