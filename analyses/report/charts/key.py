"""A chart's key: an entry for each named trace, which says when the frame leaves it out of sight."""

from dataclasses import dataclass

from analyses.report.charts.framing import YIELDING, lines_of, role
from analyses.report.charts.marks import swatch
from analyses.report.charts.scales import Json, shares


@dataclass(frozen=True)
class KeyEntry:
    uid: str  # of the trace, or the `legendgroup` of all that it switches
    role: str
    label: str
    swatch: str = ""  # a group's, as SVG; a role's is in charts.css
    is_out_of_sight: bool = False  # listed only once the chart is zoomed out


@dataclass(frozen=True)
class Key:
    entries: list[KeyEntry]  # any groups in order, then the other layers from the topmost
    is_cropped: bool

    @property
    def out_of_sight(self) -> str:
        """The name of any layer that lies wholly beyond the frame."""
        return next((entry.label for entry in self.entries if entry.is_out_of_sight), "")


def key_of(figure: Json) -> Key:
    entries, is_cropped = _groups(figure["data"]), False
    for trace in reversed(figure["data"]):
        if not trace["name"]:
            continue
        inside, beyond = _inside_and_beyond(trace, figure["layout"]) if role(trace) in YIELDING else (0, 0)
        is_cropped |= bool(beyond)
        if "legendgroup" in trace or not trace["showlegend"]:
            continue
        label = _label(trace)
        if beyond and trace["mode"] == "markers":
            label += f" ({beyond:,} off the chart)"
        is_out_of_sight = role(trace) == "prediction" and beyond > 0 and not inside  # Other lines cross the frame.
        entries.append(KeyEntry(trace["uid"], role(trace), label, is_out_of_sight=is_out_of_sight))
    return Key(entries, is_cropped)


def _label(trace: Json) -> str:
    return " ".join(lines_of(trace["name"]))


def _group_label(members: list[Json]) -> str:
    return _label(next((trace for trace in members if trace["showlegend"]), members[0]))


def _groups(traces: list[Json]) -> list[KeyEntry]:
    groups: dict[str, list[Json]] = {}
    for trace in traces:
        if "legendgroup" in trace:
            groups.setdefault(trace["legendgroup"], []).append(trace)
    ordered = sorted(groups.items(), key=lambda group: int(group[0].removeprefix("group-")))
    return [KeyEntry(uid, "group", _group_label(members), swatch(members)) for uid, members in ordered]


def _inside_and_beyond(trace: Json, layout: Json) -> tuple[int, int]:
    x, y = (abs(shares(layout[f"{letter}axis"], trace[letter]) - 0.5) for letter in "xy")
    return int(((x <= 0.5) & (y <= 0.5)).sum()), int(((x > 0.5) | (y > 0.5)).sum())
