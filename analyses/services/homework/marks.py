"""The whole class at once: who has handed in, what cost them most, and the marks as files."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from zoneinfo import ZoneInfo

import pyarrow as pa

from analyses.homework.gradebooks import gradebook_csv
from analyses.homework.roster import Listed, Roster
from analyses.marking.hints import slip_name
from analyses.marking.slips import Slip
from analyses.models import Attempt, Homework
from analyses.report.exports.spreadsheet import csv_bytes
from analyses.services.homework.progress import Progress
from analyses.services.homework.setting import roster_of
from analyses.text.notices import Refusal
from analyses.text.searching import folded


@dataclass(frozen=True)
class RegisterLine:
    name: str
    identifier: str  # from the class list, where it has more than names
    progress: Progress | None  # None for someone on the list who has not joined
    is_off_the_list: bool = False


@dataclass(frozen=True)
class Cost:
    step: str
    words: str
    students: int
    slip: str = ""
    slip_words: str = ""


class Register:
    def __init__(self, homework: Homework) -> None:
        self.homework, self.task = homework, homework.task
        self.roster: Roster | None = roster_of(homework)
        attempts = defaultdict(list)
        for attempt in Attempt.objects.filter(student__homework=homework).defer("answers"):
            attempts[attempt.student_id].append(attempt)
        students = homework.students.defer("x", "y", "signature")
        self.joined = [Progress(homework, student, attempts[student.pk]) for student in students]
        self.handed_in = [progress for progress in self.joined if progress.attempts]

    @cached_property
    def lines(self) -> list[RegisterLine]:
        waiting = {progress.student.name_key: progress for progress in self.joined}
        listed = self.roster.students if self.roster else []
        lines = [RegisterLine(each.name, self._identifier(each), waiting.pop(each.key, None)) for each in listed]
        lines += [RegisterLine(each.student.name, "", each, is_off_the_list=bool(listed)) for each in waiting.values()]
        return sorted(lines, key=lambda line: folded(line.name))

    def _identifier(self, listed: Listed) -> str:
        return listed.key if self.roster and self.roster.identifier_columns else ""

    @property
    def mean_mark(self) -> float | None:
        marks = [progress.mark for progress in self.joined if progress.mark is not None]
        return sum(marks) / len(marks) if marks else None

    @property
    def marks_lost(self) -> list[Cost]:
        """For each question, the students who lost its mark in the attempt that counts; the most first."""
        counted = [progress.best.outcome.earned for progress in self.handed_in if progress.best]
        costs = [
            Cost(name, self.task.words(name), sum(not earned[name] for earned in counted))
            for name in self.task.questions
        ]
        return sorted(costs, key=lambda cost: -cost.students)

    @property
    def slips(self) -> list[Cost]:
        """The students whose first slip, in any of their attempts, was this one at this step; the most first."""
        found = Counter[tuple[str, str]]()
        for progress in self.handed_in:
            errors = filter(None, (attempt.outcome.first_error for attempt in progress.attempts))
            found.update({(error["step"], error["slip"]) for error in errors})
        return [
            Cost(step, self.task.words(step), students, slip, slip_name(Slip(slip)))
            for (step, slip), students in sorted(found.items(), key=lambda item: (-item[1], item[0]))
        ]

    def marks_csv(self) -> bytes:
        """A row for each student. Someone who has handed in nothing has a blank score, which is not 0."""
        joined, zone = [line.progress for line in self.lines], ZoneInfo(self.homework.time_zone)
        best = [progress and progress.best for progress in joined]
        errors = [(attempt and attempt.outcome.first_error) or {} for attempt in best]
        times = [attempt and attempt.handed_in_at.astimezone(zone).isoformat(" ", "seconds") for attempt in best]
        identifiers = [line.identifier for line in self.lines]
        return csv_bytes(
            [
                ("student", [line.name for line in self.lines]),
                *([("id", identifiers)] if any(identifiers) else []),
                ("score", pa.array([progress and progress.mark for progress in joined], pa.float64())),
                ("out_of", [len(self.task.questions)] * len(best)),
                ("attempts", [len(progress.attempts) if progress else 0 for progress in joined]),
                ("handed_in", times),
                ("receipt", [attempt and attempt.receipt for attempt in best]),
                *((name, [each and int(each.outcome.earned[name]) for each in best]) for name in self.task.questions),
                ("first_slip_at", [error.get("step") for error in errors]),
                ("first_slip", [error.get("slip") for error in errors]),
                ("comment", [(progress and progress.student.comment) or None for progress in joined]),
            ]
        )

    @property
    def has_gradebook(self) -> bool:
        return self.roster is not None and self.roster.form != "names"

    def gradebook_csv(self, column: str, out_of: float | None) -> bytes:
        if self.roster is None or not self.has_gradebook:
            raise Refusal("no_gradebook", "Give a Moodle or Canvas gradebook export as the class list first.")
        questions = len(self.task.questions)
        shares = {each.student.name_key: each.mark / questions for each in self.joined if each.mark is not None}
        title = self.homework.title
        return gradebook_csv(self.roster, shares, title=title, questions=questions, column=column, out_of=out_of)
