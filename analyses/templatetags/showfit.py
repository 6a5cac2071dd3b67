import html
import re
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from django import template
from django.conf import settings
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from analyses.report.derivation.steps import Step
from analyses.report.prose import apa, equations, labels, line_breaks, units, vocabulary
from analyses.text import digits
from analyses.text.wording import shortened

register = template.Library()
register.filter("figure", digits.figure)
register.filter("p_value", digits.p_value)
register.filter("p_statement", digits.p_statement)
register.filter("two_places", apa.two_places)
register.filter("share", digits.share)
register.filter("shortened", shortened)
register.filter("count", digits.count)
register.filter("axis_title", labels.axis_title)
register.filter("on_fitted_scale", labels.on_fitted_scale)
register.filter("quantity", labels.quantity)
register.filter("shown_name", labels.shown_name)
register.filter("equation_pieces", equations.equation_pieces)
register.filter("growth_form", equations.growth_form)
register.filter("r_squared_caveat", vocabulary.r_squared_caveat)
register.filter("average_word", vocabulary.average_word)
register.filter("statistic_letter", vocabulary.statistic_letter)
register.filter("with_unit", units.with_unit)
register.filter("unbroken", line_breaks.unbroken, is_safe=True)
register.filter("slope_unit", units.slope_unit)


@register.simple_tag
def contact_url() -> str:
    return settings.SHOWFIT_CONTACT_URL


@register.filter
def in_parts(steps: Sequence[Step]) -> list[dict[str, Any]]:
    """Runs of steps under their headings, numbered straight through."""
    parts: list[dict[str, Any]] = []
    for number, step in enumerate(steps, 1):
        if step.opens_part or not parts:
            parts.append({"key": step.key, "title": step.opens_part or "The working", "steps": []})
        parts[-1]["steps"].append((number, step))
    return parts


@register.filter
def fingerprint(text: str) -> str:
    return f"{crc32(text.encode()):x}"


@register.filter
def in_single_quotes(text: str) -> SafeString:
    """For an attribute that holds JSON, whose many double quotes would be six times as long if escaped."""
    return mark_safe(html.escape(text, quote=False).replace("'", "&#39;"))


@register.filter
def with_code(text: str) -> SafeString:
    """Marks up what a description has between backticks."""
    return mark_safe(re.sub("`(.+?)`", r"<code>\1</code>", escape(text)))
