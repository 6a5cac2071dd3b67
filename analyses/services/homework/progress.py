"""Where a student stands: their mark, and what they may still do or see."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.utils import timezone

from analyses.homework.handing_in import MOST_COMPLETIONS
from analyses.models import AnswersOpen, Attempt, Homework, Student


def has_passed(moment: datetime | None) -> bool:
    return moment is not None and moment <= timezone.now()


def is_closed(homework: Homework) -> bool:
    return homework.answers_open == AnswersOpen.NOW or has_passed(homework.closes_at)


@dataclass(frozen=True)
class Progress:
    homework: Homework
    student: Student
    attempts: Sequence[Attempt]

    @classmethod
    def of(cls, student: Student) -> "Progress":
        return cls(student.homework, student, list(student.attempts.all()))

    @property
    def latest(self) -> Attempt | None:
        return self.attempts[-1] if self.attempts else None

    @cached_property
    def best(self) -> Attempt | None:
        """The attempt that counts; of equals, the later."""
        return max(reversed(self.attempts), key=lambda attempt: attempt.outcome.score, default=None)

    @property
    def mark(self) -> float | None:
        if self.student.changed_mark is not None:
            return self.student.changed_mark
        return self.best.outcome.score if self.best else None

    @property
    def has_more_time(self) -> bool:
        return self.student.closes_at is not None and not has_passed(self.student.closes_at)

    @property
    def closes_at(self) -> datetime | None:
        """When it closes for this student. More time never makes that sooner."""
        usual, own = self.homework.closes_at, self.student.closes_at
        if own and self.homework.answers_open == AnswersOpen.NOW:
            return own
        return max(usual, own) if usual and own else usual

    @property
    def is_closed(self) -> bool:
        return is_closed(self.homework) and not self.has_more_time

    @property
    def attempts_left(self) -> int:
        return max(0, self.homework.attempts + self.student.extra_attempts - len(self.attempts))

    @property
    def may_complete(self) -> bool:
        latest, seen = self.latest, self.student.saw_answers_at
        if latest is None or self.is_closed or (seen and seen >= latest.handed_in_at):
            return False
        return bool(latest.outcome.unconfirmed) and latest.completions < MOST_COMPLETIONS

    @property
    def may_hand_in(self) -> bool:
        return self.may_complete or (self.attempts_left > 0 and not self.is_closed)

    @property
    def may_see_answers(self) -> bool:
        when = self.homework.answers_open
        has_finished = when == AnswersOpen.AFTER_LAST_ATTEMPT and not self.attempts_left
        return has_finished or (self.is_closed and when != AnswersOpen.NOT_YET)

    @property
    def worked_after_seeing_answers(self) -> bool:
        seen = self.student.saw_answers_at
        return bool(seen and self.latest and seen < self.latest.handed_in_at)
