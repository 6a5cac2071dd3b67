"""What tells one analysis of a dataset from another, in a few words each."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ObjectDoesNotExist

from analyses.fitting.result import Fit
from analyses.models import Analysis
from analyses.options import OPTIONS, Fields, fields_of_choices, fields_of_options, several
from analyses.services.loading import Outline, load_fit, load_outline
from analyses.text.wording import listed, shortened

_VALUES_NAMED = 4
_UNSAID = ("x", "y")  # The equation shows the columns.


def choices_in_words(fit: Fit, outline: Outline) -> list[str]:
    """Every setting of the model and the reading that is not the usual one."""
    return model_in_words(fit) + _in_words(fields_of_options(outline.overrides))


def model_in_words(fit: Fit) -> list[str]:
    """Every unusual setting of the model alone, which a viewer may see."""
    return _in_words(fields_of_choices(fit.choices, ()))


def _in_words(fields: Fields) -> list[str]:
    chosen = {name: several(fields, name) for name in fields if name not in _UNSAID}
    return [_phrase(name, values) for name, values in chosen.items() if values]


def with_differences(analyses: Sequence[Analysis]) -> Iterator[tuple[Analysis, str]]:
    """Each analysis of one dataset, with the choices that not all the others share."""
    choices = [_choices(analysis) if len(analyses) > 1 else [] for analysis in analyses]
    common = set(choices[0]).intersection(*choices)
    any_differ = any(set(each) != common for each in choices)
    plain = "no other options" if common else "no options"
    for analysis, own in zip(analyses, choices, strict=True):
        yield analysis, "; ".join(phrase for phrase in own if phrase not in common) or (plain if any_differ else "")


def _choices(analysis: Analysis) -> list[str]:
    if analysis.choices is None:
        try:
            return choices_in_words(load_fit(analysis), load_outline(analysis.dataset))
        except ObjectDoesNotExist:  # It was deleted since it was listed.
            return []
    return analysis.choices


def _phrase(name: str, values: list[str]) -> str:
    wording = OPTIONS[name].phrase or f"{name.replace('_', ' ')}: {{}}"
    if len(values) > 1 or "-" in values[0].partition(" ")[0]:
        wording = wording.replace("row {}", "rows {}")
    return wording.format(listed([shortened(value, 40) for value in values], _VALUES_NAMED))
