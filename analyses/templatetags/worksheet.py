from html import escape

from django import template
from django.utils.safestring import SafeString

from analyses.marking.rules import Judgement
from analyses.marking.worksheet import Box

register = template.Library()


@register.filter
def input_with_verdict(box: Box) -> SafeString:
    """A sheet has up to 700 of these, and a template for each would take longer than marking them."""
    opening = f'<input id="{box.id}" name="{box.name}" value="{escape(box.text)}" aria-label="{escape(box.label)}"'
    if box.is_asked_for and not box.text.strip():
        note = f'<span id="{box.id}-verdict" class="verdict unconfirmed">needed</span>'
        return SafeString(f'{opening} aria-describedby="{box.id}-verdict">{note}')
    if not (box.verdict or box.is_unread):
        return SafeString(f"{opening}>")
    invalid = ' aria-invalid="true"' if box.is_unread or box.verdict is Judgement.WRONG else ""
    words = "first error" if box.is_first_error else box.verdict or "cannot be read"
    verdict = f'<span id="{box.id}-verdict" class="verdict {box.verdict or "unread"}">{words}</span>'
    return SafeString(f'{opening} aria-describedby="{box.id}-verdict"{invalid}>{verdict}')
