"""Ways of looking at a chart. They come in the query string and store nothing."""

from dataclasses import fields
from typing import Any

from django import forms
from django.http import QueryDict

from analyses.report.charts.looks import PLAIN, Axes, ChartLook
from analyses.text.wording import MAX_TITLE_LENGTH
from analyses.web.looking import QueryForm

CHART_FIELDS = tuple(field.name for field in fields(ChartLook))
_LONGEST_END = 40


class OneLine(forms.CharField):
    def __init__(self, longest: int) -> None:
        super().__init__(required=False, max_length=longest)

    def to_python(self, value: Any) -> str:
        return "".join(sign for sign in " ".join((value or "").split()) if sign >= " ")


class Switch(forms.BooleanField):
    widget = forms.TextInput  # A checkbox's widget takes "0" for true.


class ChartForm(QueryForm):
    axes = forms.TypedChoiceField(
        choices=[(each, each) for each in Axes], coerce=Axes, empty_value=None, required=False
    )
    chart_title = OneLine(MAX_TITLE_LENGTH)
    x_title = OneLine(MAX_TITLE_LENGTH)
    y_title = OneLine(MAX_TITLE_LENGTH)
    x_min = OneLine(_LONGEST_END)
    x_max = OneLine(_LONGEST_END)
    y_min = OneLine(_LONGEST_END)
    y_max = OneLine(_LONGEST_END)
    extend = Switch(required=False)
    show_equation = Switch(required=False)
    hide_bands = Switch(required=False)
    extremes = Switch(required=False)

    def look(self) -> ChartLook:
        """What was validly asked for."""
        self.is_valid()
        return ChartLook(**self.cleaned_data)

    def look_or_refusal(self) -> ChartLook:
        self.refuse_errors()
        return self.look()


def look_in(query: QueryDict) -> ChartLook:
    return ChartForm(query).look() if any(name in query for name in CHART_FIELDS) else PLAIN


def query_of(look: ChartLook) -> list[tuple[str, str]]:
    """The parameters that ask for a look."""
    return [(name, "1" if value is True else str(value)) for name, value in vars(look).items() if value]
