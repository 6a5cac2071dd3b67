"""Lines from the start of a text and from its later part, without touching the rest."""

from analyses.text.notices import Refusal

LONGEST_LINE = 4 * 2**20
_USUAL_BYTES = 2**19
_FEWEST_LINES = 8


def first_lines(text: bytes, count: int, *, after: int = 0) -> list[str]:
    """The first `after` lines and up to `count` more; fewer where they are very long."""
    lines: list[str] = []
    start = budget_from = 0
    while start < len(text) and len(lines) < after + count:
        if len(lines) <= after:
            budget_from = start
        elif start - budget_from > _USUAL_BYTES and len(lines) >= after + _FEWEST_LINES:
            break
        end = text.find(b"\n", start, start + LONGEST_LINE)
        if end < 0:
            raise line_too_long()
        lines.append(text[start:end].decode())
        start = end + 1
    return lines


def later_lines(text: bytes, count: int) -> list[str]:
    """Some from the middle and some from the end, where titles and settings have given way to data."""
    reach = min(_USUAL_BYTES, max(2**13, 4 * count * (len(text) - text.rfind(b"\n", 0, -1))))
    middle = len(text) // 2
    if len(text) <= 2 * reach:
        lines = [line for line in text.split(b"\n") if line.strip()]
        middle = max(0, min(len(lines) // 2, len(lines) - 2 * count))
        lines = lines[middle:][:count] + lines[middle + count :][-count:]
    else:
        lines = text[middle : middle + reach].split(b"\n")[1:-1][:count] + text[-reach:].split(b"\n")[1:][-count:]
    return [line.decode() for line in lines]


def line_too_long() -> Refusal:
    message = "A line is over 4 MB long, or a quotation mark is never closed. Put each row of data on its own line."
    return Refusal("line_too_long", message, field="file")
