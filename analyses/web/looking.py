"""Ways of looking at a stored result. They come in the query string and store nothing."""

from dataclasses import astuple, dataclass
from typing import Any

from django import forms

from analyses.by_hand.notation import Notation, Route
from analyses.calibration.criteria import DEFAULT_LIMIT_PERCENT, Criteria
from analyses.calibration.values import FOLD
from analyses.fitting.inference import ALTERNATIVE_WORDS, DEFAULT_CONFIDENCE, Alternative
from analyses.tables.typed import typed_number
from analyses.text.digits import number_text, percent
from analyses.text.notices import Refusal

CONFIDENCE_LEVELS = (0.8, 0.9, 0.95, 0.98, 0.99, 0.999)
ALTERNATIVES = tuple(ALTERNATIVE_WORDS.items())


@dataclass(frozen=True)
class View:
    confidence: float = DEFAULT_CONFIDENCE
    route: Route = Route.COVARIANCE
    notation: Notation = Notation.BETA
    at: tuple[str, ...] = ()
    weight: float | None = None
    alternative: Alternative = "two-sided"
    null_value: float = 0.0
    sigma: float | None = None  # `weight` follows from it
    quantity: str = ""

    @property
    def confidence_percent(self) -> str:
        return percent(self.confidence)

    @property
    def confidence_choices(self) -> dict[float, str]:
        return {level: percent(level) for level in sorted({*CONFIDENCE_LEVELS, self.confidence})}


class TypedNumber(forms.Field):
    def to_python(self, value: Any) -> float | None:
        try:
            return typed_number(value, "", "") if value and value.strip() else None
        except Refusal as refusal:
            invalid = self.error_messages.get("invalid", "Give a number, such as 12.5.")
            raise forms.ValidationError(invalid if refusal.code == "not_a_number" else refusal.message) from None


class PositiveNumber(TypedNumber):
    def validate(self, value: float | None) -> None:
        if value is not None and value <= 0:
            raise forms.ValidationError(self.error_messages["not_positive"])


class Texts(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> tuple[str, ...]:
        return tuple(value or ())


class QueryForm(forms.Form):
    """A form of query parameters. A page shows its errors and goes on with the defaults; a download refuses."""

    def refuse_errors(self) -> None:
        if name := next(iter(self.errors), None):
            raise Refusal("bad_option", f"{name}: {self.errors[name][0]}", field=name)


class ViewForm(QueryForm):
    at = Texts(required=False)
    confidence = TypedNumber(required=False, help_text="The level of every interval; 0.95 by default.")
    route = forms.TypedChoiceField(choices=[(route, route.label) for route in Route], coerce=Route, required=False)
    notation = forms.TypedChoiceField(
        choices=[(notation, notation.label) for notation in Notation], coerce=Notation, required=False
    )
    weight = PositiveNumber(
        required=False,
        help_text="The weight of a new row or signal, where weights came from a column.",
        error_messages={"not_positive": "Give a weight above 0."},
    )
    alternative = forms.ChoiceField(
        choices=ALTERNATIVES, required=False, help_text="two-sided, less or greater, for each slope's `test`."
    )
    null_value = TypedNumber(required=False, help_text="What each slope is compared with in its `test`; 0 by default.")
    sigma = TypedNumber(
        required=False, help_text="The uncertainty of a new row's y on the fitted scale, where the data have them."
    )
    quantity = forms.CharField(
        required=False,
        help_text="A formula of the coefficients, perhaps with a name and a unit: g (m/s²) = 4*pi^2/slope.",
    )

    def clean_confidence(self) -> float | None:
        confidence = self.cleaned_data["confidence"]
        if confidence is not None and not 0 < confidence < 1:
            raise forms.ValidationError("Give a level between 0 and 1, such as 0.95.")
        return confidence

    def clean_sigma(self) -> float | None:
        sigma = self.cleaned_data["sigma"]
        if sigma is not None:
            if not 1e-100 < sigma < 1e100:
                raise forms.ValidationError("Give an uncertainty above 0.")
            self.cleaned_data["weight"] = sigma**-2
        return sigma

    def view(self) -> View:
        """What was validly asked for."""
        self.is_valid()
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        return View(**given)

    def view_or_refusal(self) -> View:
        self.refuse_errors()
        return self.view()


class CalibrationForm(ViewForm):
    """The error allowed and the confidence level, which is calibration's only way of looking."""

    limit = PositiveNumber(
        required=False,
        help_text="The error allowed in a standard, in a control and among replicates, in percent; 15 by default.",
        error_messages={
            "invalid": "Give a percentage, such as 15.",
            "not_positive": "Give a percentage above 0, such as 15.",
        },
    )

    def view(self) -> View:
        self.is_valid()
        return View(self.cleaned_data.get("confidence") or View.confidence)

    @property
    def criteria(self) -> Criteria:
        confidence = self.view().confidence
        return Criteria(self.cleaned_data.get("limit") or DEFAULT_LIMIT_PERCENT, confidence)

    @property
    def as_query(self) -> dict[str, str]:
        """What a link must carry for the same criteria."""
        limit, confidence = astuple(self.criteria)
        both = (("confidence", confidence, DEFAULT_CONFIDENCE), ("limit", limit, DEFAULT_LIMIT_PERCENT))
        return {name: number_text(value) for name, value, usual in both if value != usual}


class DilutionFactor(PositiveNumber):
    def to_python(self, value: Any) -> float | None:
        return super().to_python(value and FOLD.sub("", value.strip()))


class AdditionsForm(CalibrationForm):
    dilution = DilutionFactor(
        required=False,
        help_text="The factor by which the sample was diluted, as 10, 10x or 1:10; 1 by default.",
        error_messages={"not_positive": "Give a dilution factor above 0, such as 10."},
    )

    @property
    def factor(self) -> float:
        self.is_valid()
        return self.cleaned_data.get("dilution") or 1.0
