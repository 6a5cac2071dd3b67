"""A chart's key: an entry for each named trace, which says when the frame leaves it out of sight."""

from dataclasses import dataclass

from analyses.report.charts.framing import YIELDING, lines_of, role
from analyses.report.charts.scales import Json, shares


@dataclass(frozen=True)
class KeyEntry:
    uid: str
    role: str
    label: str


@dataclass(frozen=True)
class Key:
    entries: list[KeyEntry]  # the topmost layer first
    is_cropped: bool


def key_of(figure: Json) -> Key:
    entries, is_cropped = [], False
    for trace in reversed(figure["data"]):
        if not trace["showlegend"]:
            continue
        label = " ".join(lines_of(trace["name"]))
        inside, beyond = _inside_and_beyond(trace, figure["layout"]) if role(trace) in YIELDING else (0, 0)
        if beyond and trace["mode"] == "markers":
            label += f" ({beyond:,} off the chart)"
        elif beyond and not inside and role(trace) == "prediction":  # The others cross the chart all the same.
            label += " (off the chart)"
        entries.append(KeyEntry(trace["uid"], role(trace), label))
        is_cropped |= bool(beyond)
    return Key(entries, is_cropped)


def _inside_and_beyond(trace: Json, layout: Json) -> tuple[int, int]:
    x, y = (abs(shares(layout[f"{letter}axis"], trace[letter]) - 0.5) for letter in "xy")
    return int(((x <= 0.5) & (y <= 0.5)).sum()), int(((x > 0.5) | (y > 0.5)).sum())
