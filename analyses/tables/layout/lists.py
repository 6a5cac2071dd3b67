"""Data typed along the line, as two lists or as ordered pairs, is rewritten as tab-separated columns."""

import csv
import io
import re

from analyses.tables.cells.patterns import LONGEST_VALUE, VALUES, Cell, classify, names_a_label, quoted
from analyses.tables.layout.rows import Row, split_rows
from analyses.tables.layout.separators import NEVER_IN_A_NUMBER
from analyses.text.notices import Refusal

_LONGEST = 2**21
_MOST_LISTS = 12
_PAIR = r"[(\[{]([^()\[\]{}\n]{3,200})[)\]}]"
_PAIRS = re.compile(
    rf"(?:[^\d\n]{{0,80}}[=:]|{_PAIR}\n)?(?:\s*+[(\[{{]){{0,4}}?\s*+(?:{_PAIR}(?:[\s,;.]|and)*+)++[\s)\]}};.]*"
)
_LABELLED = re.compile(r"([^\d\W][^=:\t;|]{0,80}?|\d+ [^\d\W][^=:\t;|]{0,80}?) {0,80}+(?:=|:|<-)\s*+(.*)")
# Before its first colon or equals sign it has several cells, or the colon is a time's.
_is_a_table_row = re.compile(r"[^=:]{0,160}?(?:,[^\s=:]|[ T]\d\d?:[0-5]\d)").match
_BRACKETED = re.compile(r"(?:c|np\.array)?[(\[{]++([^()]*?)[)\]}]{1,4}+[;,]?")
_SETTING = r"([^\d\W]\w*+) ?[=:] ?([-+.\d]++)[,;\t ]*+"
_IGNORED = re.compile(r"```\w*|[-=+:| ]*")

Named = tuple[str, list[str]]


def lists_to_tabs(text: bytes) -> tuple[bytes, str] | None:
    """The text as columns, with a word for what it was; None if it is to be read as an ordinary table."""
    if len(text) > _LONGEST:
        return None
    if (text.count(b"\n") == 1 or re.search(rb"[(\[{]", text[:200])) and (pairs := _pairs(text.decode().strip())):
        return _tabbed(pairs), "ordered pairs"
    lists = _keyed(text) or _lists(text)
    if not lists:
        return None
    if len({len(values) for _, values in lists}) > 1:
        counts = " and ".join(f"{quoted(name)} has {len(values):,}" for name, values in lists)
        raise Refusal("unequal_lists", f"The lists need the same number of values, but {counts}.", field="file")
    return _tabbed(list(zip(*([name, *values] for name, values in lists), strict=True))), "lists"


def _tabbed(rows: list) -> bytes:
    out = io.StringIO()
    csv.writer(out, delimiter="\t", lineterminator="\n").writerows(rows)
    return out.getvalue().encode()


def _items(text: str) -> list[str]:
    """Split on the first separator that is there. A comma with no space after it may then be part of a number."""
    text = text.strip(" |").rstrip(",; ")
    for separator in NEVER_IN_A_NUMBER:
        if separator in text:
            return split_rows([text], separator)[0].cells
    if '"' in text:
        return split_rows([text], ",")[0].cells
    if ", " in text and all(_is_one_item(item) for item in text.split(", ")):
        return [item.strip() for item in text.split(", ")]
    if "," in text and (", " in text or not re.search(r"\d \S?\d", text)):
        return [item.strip() for item in text.split(",")]
    return text.split()


def _is_one_item(text: str) -> bool:
    """It has no comma, or is a number with commas for thousands."""
    return "," not in text or (len(text) <= LONGEST_VALUE and " " not in text and bool(re.search(r"\d,\d{3}", text)))


def _are_values(items: list[str]) -> bool:
    """Whether most are, so that a slip in a list is named like any other stray word."""
    filled = [item for item in items[:50] if item]
    return bool(filled) and 3 * sum(classify(item) in VALUES for item in filled) >= 2 * len(filled)


def _pairs(text: str) -> list[list[str]] | None:
    if re.fullmatch(r"(?:[-\d.]++, ?[-\d.]++(?:; ?| ++|$)){3,}+", text):
        text = re.sub(r"[-\d.]++, ?[-\d.]++", r"(\g<0>)", text)
    text = re.sub(r"\A([^\d\n(),:=]+,[^\d\n(),:=]+)\n", r"(\1)\n", text)
    if not _PAIRS.fullmatch(text):
        return None
    pairs = [_items(inside) for inside in re.findall(_PAIR, text)]
    names = pairs.pop(0) if not _are_values(pairs[0]) else []
    if not pairs or len(pairs[0]) < 2 or (len(pairs) == 2 and len(pairs[0]) > 2):
        return None
    if odd := next((pair for pair in pairs if len(pair) != len(pairs[0])), None):
        message = f"Each pair needs {len(pairs[0])} values, but {quoted(', '.join(odd))} has {len(odd)}."
        raise Refusal("unequal_pairs", message, field="file")
    default = ["x", "y"] if len(pairs[0]) == 2 else [""] * len(pairs[0])
    return [names if len(names) == len(default) else default, *pairs]


def _keyed(text: bytes) -> list[Named] | None:
    """x=1, y=2 on every line."""
    if not re.match(rf"(?:(?:{_SETTING}){{2,}}+\n){{2}}".encode(), text):
        return None
    lines = [line for line in text.decode().split("\n") if line.strip()]
    rows = [dict(re.findall(_SETTING, line)) for line in lines if re.fullmatch(f"(?:{_SETTING})++", line)]
    if len(rows) < len(lines) or any(row.keys() != rows[0].keys() for row in rows):
        return None
    return [(name, [row[name] for row in rows]) for name in rows[0]]


def _lists(text: bytes) -> list[Named] | None:
    if text.count(b"\n") > 40:
        return _stacked(text.decode().split("\n")) if re.match(rb"\s*+[^\d\n]++\n[-\d.]++\n", text) else None
    unbroken = re.sub(r"[(\[][^()\[\]]*+[)\]]", lambda bracket: bracket[0].replace("\n", " "), text.decode())
    lines = [line.strip(" ") for line in unbroken.split("\n") if not _IGNORED.fullmatch(line.strip())]
    if len(lines) == 1:
        lines = re.split(r"(?<=[\d)\]}])[;,]? ++(?:and )?(?=[^\d\W]\w*+ *+[=:])", lines[0])
    return _assigned(lines) or _sideways(lines) or _stacked(lines)


def _inside(text: str) -> list[str]:
    return _items(found[1] if (found := _BRACKETED.fullmatch(text.strip())) else text)


def _assigned(lines: list[str]) -> list[Named] | None:
    """x = 1, 2, 3, perhaps going on over further lines."""
    lists: list[Named] = []
    for line in lines:
        found = None if _is_a_table_row(line) else _LABELLED.fullmatch(line)
        if found and (not found[2] or _are_values(_inside(found[2]))):
            lists.append((found[1], _inside(found[2])))
        elif lists and _are_values(_inside(line)):
            if len(lists[-1][1]) == 1 or (len(lists) > 1 and len(lists[-1][1]) >= len(lists[0][1])):
                return None  # settings above a table
            lists[-1][1].extend(_inside(line))
        elif lists or Row(_items(line)).values[1:]:
            return None
    lists = [named for named in lists if named[1]]
    return lists if len(lists) > 1 and min(len(values) for _, values in lists) > 1 else None


def _sideways(lines: list[str]) -> list[Named] | None:
    """A textbook's table, with a row for x and a row for y; or just two lines of numbers."""
    if not 2 <= len(lines) <= _MOST_LISTS:
        return None
    lists: list[Named] = []
    for line in lines:
        items = _inside(line.strip(",\t"))
        start = next((at for at, item in enumerate(items) if classify(item) is not Cell.WORD), len(items))
        is_header = start == len(items) > 2 and not line.endswith(":")
        if is_header or (start > 1 and re.search("[\t,;|]", line.strip("\t,;|"))):
            return None
        if start < len(items) or lists:
            lists.append((" ".join(items[:start]), items[start:]))
    lists = _joined(lists)
    if len(lists) < 2 or not all(_are_values(values) and len(values) > len(lists) for _, values in lists):
        return None
    names = [name for name, _ in lists]
    if len(lists) == 2 and not any(names):
        return [("x", lists[0][1]), ("y", lists[1][1])] if len(lists) == len(lines) else None
    # Country, 2019, 2020 is an ordinary header, however few the rows under it.
    years = all(re.fullmatch(r"(19|20)\d\d", value) for value in lists[0][1]) and "year" not in names[0].lower()
    heads_columns = (years or names_a_label(names[0])) and len(lists) > 2
    return lists if all(names) and len(set(names)) == len(names) and not heads_columns else None


def _joined(lists: list[Named]) -> list[Named]:
    """Where the page is too narrow, the rows for x and y come again with the rest of their values."""
    names = [name for name, _ in lists]
    first = names[:2]
    if (
        len(lists) < 4
        or len(set(first) - {""}) < 2
        or names != first * (len(lists) // 2)
        or len(lists[0][1]) <= len(lists)
    ):
        return lists
    return [(name, [value for other, values in lists if other == name for value in values]) for name in first]


def _stacked(lines: list[str]) -> list[Named] | None:
    """A name alone on its line with its values under it, then the same for the next."""
    lists: list[Named] = []
    widths = []
    for line in filter(str.strip, lines):
        if _are_values(items := _inside(line)) and lists:
            lists[-1][1].extend(items)
            widths.append(len(items))
        elif re.search(r"[\d,;\t|]", line) or len(lists) == _MOST_LISTS:
            return None
        else:
            lists.append((line.strip(" :"), []))
    if len(lists) < 2 or min(len(values) for _, values in lists) < 3 or len({name for name, _ in lists}) < len(lists):
        return None
    return lists if max(widths) == 1 or len(widths) == len(lists) else None
