from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def term(entry: str, words: str) -> str:
    """The words, linked to their entry in docs/glossary.md.

    It opens in a tab of its own. Pages are never cached, so Back would close their steps and lose their results.
    """
    address = reverse("help_page", args=["glossary"], fragment=entry)
    return format_html('<a class="term" href="{}" target="_blank" hx-boost="false">{}</a>', address, words)
