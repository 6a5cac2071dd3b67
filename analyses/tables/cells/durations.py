"""Lengths of time written with colons, in the unit that their heading gives."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from analyses.tables.cells.measures import meanings
from analyses.tables.cells.patterns import quoted
from analyses.tables.cells.ways import Typed, question
from analyses.tables.table import ColumnInfo, Kind, Question
from analyses.text.notices import Note

HOUR = 3_600
_CODE = "duration"
_names_minutes = re.compile(r"(?i)(?<![:\w])m(?:m|in)?:s").search
_ANSWERS = {
    "m:ss": "They are minutes and seconds",
    "h:mm": "They are hours and minutes",
    "time": "They are times of day",
}


@dataclass(frozen=True)
class Durations:
    name: str
    unit: str | None  # the heading's
    cells: pa.Array
    seconds: np.ndarray  # as if each cell began with its hours; NaN for one that is no time
    has_seconds: np.ndarray

    @property
    def _size(self) -> float:
        """The unit in seconds; 0 unless it is one of time."""
        senses = meanings(self.unit) if self.unit and self.unit != "m" else ()
        return next((sense.factor for sense in senses if sense.quantity == "s"), 0)

    @property
    def may_start_with_minutes(self) -> bool:
        return 0 < self._size < HOUR and not self.has_seconds.any()

    def read(self, parts: str = "", asked: Question | None = None) -> Typed:
        """`parts` is the user's word on the first two: h:mm or m:ss."""
        seconds, known, size = self.seconds, ~np.isnan(self.seconds), self._size
        has_three_parts = bool((self.has_seconds & known).any())
        if not (has_three_parts or size or parts):
            note = Note(_CODE, "The part after the colon is read as sixtieths: 3:45 is 3.75.")
            return ColumnInfo(self.name, Kind.NUMBER, None, (note,), asked), pa.array(seconds / HOUR, mask=~known)
        if parts == "m:ss" or (not parts and not has_three_parts and size < HOUR):
            words, example, length, seconds = "Minutes and seconds", "3:45", 225, np.round(seconds / 60, 6)
        else:
            words, example, length = "Hours, minutes and seconds", "1:02:03", 3723
            if has_three_parts and not parts:  # Beside 1:02:03, 59:30 is minutes and seconds.
                seconds = np.where(self.has_seconds, seconds, np.round(seconds / 60, 6))
        target, unit, size = (f"in {self.unit}", self.unit, size) if size else ("as seconds", "s", 1)
        note = Note(_CODE, f"{words} are read {target}: {example} is {length / size:.6g}.")
        return ColumnInfo(self.name, Kind.NUMBER, unit, (note,), asked), pa.array(seconds / size, mask=~known)

    def doubt(self) -> Question | None:
        """Where the heading speaks of seconds or minutes, and the cells may not."""
        known = ~np.isnan(self.seconds)
        if not (0 < self._size < HOUR or _names_minutes(self.name)) or not known.any():
            return None
        if self.has_seconds[known].all() and self.seconds[known].max() >= HOUR:
            doubt = "may have been typed as minutes and seconds, which a spreadsheet takes for hours and minutes."
            return self._question(doubt, "m:ss", "h:mm", "time")
        if self._size == 1 and self.may_start_with_minutes:
            doubt = "could be minutes and seconds, or seconds and hundredths. Write hundredths after a point."
            return self._question(doubt, "m:ss")
        return None

    def doubt_of_a_log(self) -> Question | None:
        return self._question("could be minutes and seconds, or a time of day.", "m:ss", "time")

    def _question(self, doubt: str, *answers: str) -> Question | None:
        """None if any cell has more than two parts' worth, as 2:30.15 has, since that shows what they are."""
        if np.nansum(self.seconds % 60):
            return None
        cell = quoted(self.cells[int(np.nanargmax(self.seconds))].as_py())
        return question("ambiguous_times", self.name, f"{cell} {doubt}", {word: _ANSWERS[word] for word in answers})


def is_duration(info: ColumnInfo) -> bool:
    """Whether its numbers were written with colons."""
    return any(note.code == _CODE for note in info.notes)


def parts_question(name: str) -> Question:
    """For times in two parts, such as 50:00, where they are needed in a certain unit."""
    message = "the times could be minutes and seconds, or hours and minutes."
    return question("ambiguous_times", name, message, {word: _ANSWERS[word] for word in ("m:ss", "h:mm")})
