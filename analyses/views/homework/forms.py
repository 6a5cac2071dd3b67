"""The teacher's forms. They only read what was typed; the services say what is allowed."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from http import HTTPStatus
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils import timezone

from analyses.by_hand.notation import Notation, Route
from analyses.homework.class_lists import LARGEST_LIST, read_class_list
from analyses.homework.task import READY_SETS
from analyses.marking.exercise import STEPS
from analyses.models import AnswersOpen
from analyses.services.homework.setting import LONGEST_CONTEXT, MOST_ATTEMPTS
from analyses.text.notices import Denied, Refusal
from analyses.text.wording import MAX_TITLE_LENGTH
from analyses.web.looking import TypedNumber


@cache
def _time_zones() -> list[tuple[str, str]]:
    places = sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return [(name, name.replace("_", " ")) for name in ("UTC", *places)]


def _closing_time() -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    errors = {"ambiguous_timezone": "The clocks change at that time. Choose another."}
    return forms.DateTimeField(required=False, widget=widget, error_messages=errors)


class TeachersForm(forms.Form):
    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """Puts a refusal beside its field, with all that was typed kept."""
        try:
            yield
        except Refusal as refusal:
            if isinstance(refusal, Denied) and refusal.status != HTTPStatus.INSUFFICIENT_STORAGE:
                raise
            self.add_error(refusal.field if refusal.field in self.fields else None, refusal.message)

    def is_valid_in(self, time_zone: str) -> bool:
        with timezone.override(time_zone):
            return self.is_valid()


class HomeworkForm(TeachersForm):
    title = forms.CharField(required=False, max_length=MAX_TITLE_LENGTH)
    context = forms.CharField(required=False, max_length=LONGEST_CONTEXT, widget=forms.Textarea({"rows": 2}))
    ready_set = forms.ChoiceField(required=False, choices=[(name, name) for name in READY_SETS])
    questions = forms.MultipleChoiceField(required=False, choices=[(name, name) for name in STEPS])
    at = TypedNumber(widget=forms.TextInput({"size": 10}))
    confidence = forms.FloatField()
    route = forms.TypedChoiceField(choices=[(each, each.label) for each in Route], coerce=Route)
    notation = forms.TypedChoiceField(choices=[(each, each.label) for each in Notation], coerce=Notation)
    attempts = forms.IntegerField(min_value=1, max_value=MOST_ATTEMPTS)
    closes_at = _closing_time()
    time_zone = forms.ChoiceField()
    answers_open = forms.ChoiceField(choices=AnswersOpen.choices)
    class_list = forms.CharField(required=False, widget=forms.Textarea({"rows": 4}))
    class_file = forms.FileField(required=False)
    remove_list = forms.BooleanField(required=False)

    def __init__(self, data: Any, files: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, files, initial=initial)
        zone = initial["time_zone"]
        self.zones = dict([*_time_zones(), (zone, zone.replace("_", " "))])
        self.fields["time_zone"] = forms.ChoiceField(choices=list(self.zones.items()))

    def is_usable(self) -> bool:
        zone = str(self.data.get("time_zone"))
        return self.is_bound and self.is_valid_in(zone if zone in self.zones else "UTC")

    def choices(self) -> dict[str, Any]:
        chosen = dict(self.cleaned_data)
        # Without JavaScript, ticking a box does not move the choice away from a ready set.
        only_ticked = chosen["questions"] and "questions" in self.changed_data and "ready_set" not in self.changed_data
        if chosen["ready_set"] and not only_ticked:
            chosen["questions"] = READY_SETS[chosen["ready_set"]].steps
        if chosen["class_file"] and chosen["class_list"]:
            raise Refusal("two_lists", "Paste the names or choose a file, but not both.", field="class_list")
        content = chosen["class_file"].read(LARGEST_LIST + 1) if chosen["class_file"] else chosen["class_list"]
        if content:
            chosen["roster"] = read_class_list(content)
        elif chosen["remove_list"]:
            chosen["roster"] = None
        return chosen


class GrantForm(TeachersForm):
    changed_mark = TypedNumber(required=False, widget=forms.TextInput({"size": 6, "inputmode": "decimal"}))
    comment = forms.CharField(required=False, max_length=LONGEST_CONTEXT, widget=forms.Textarea({"rows": 2}))
    closes_at = _closing_time()
    extra_attempts = forms.IntegerField(min_value=0, max_value=MOST_ATTEMPTS)


def on_the_clock(moment: datetime | None, time_zone: str) -> datetime | None:
    """A moment as a clock in that zone shows it."""
    with timezone.override(time_zone):
        return moment and timezone.make_naive(moment)
