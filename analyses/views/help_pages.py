"""The Markdown under docs/, served as pages."""

import posixpath
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

from analyses.report.prose.line_breaks import unbroken

_INDEX = "README"
_EXAMPLE = "example: "  # A link with the title "example: KEY" becomes a button that opens that example.


@dataclass(frozen=True)
class HelpPage:
    title: str
    html: str


@require_safe
def help_page(request: HttpRequest, name: str = _INDEX) -> HttpResponse:
    if name not in page_files():
        raise Http404
    return render(request, "help/page.html", {"page": _rendered(name), "name": name, "is_index": name == _INDEX})


@cache
def page_files() -> dict[str, Path]:
    docs = settings.SHOWFIT_DOCS_DIR
    return {file.relative_to(docs).with_suffix("").as_posix(): file for file in docs.rglob("*.md")}


@cache
def _rendered(name: str) -> HelpPage:
    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=4)
    blocks = markdown.parse(page_files()[name].read_text(encoding="utf-8"))
    for block in blocks:
        block.attrs.pop("style", None)  # A column's alignment, which the content security policy would block.
        if block.tag == "code":
            block.attrSet("tabindex", 0)
        for token in block.children or []:
            if token.type == "text":
                token.content = unbroken(token.content)
        _point_at_the_site(block.children or [], posixpath.dirname(name))
    html = markdown.renderer.render(blocks, markdown.options, {})
    html = html.replace("<table>", '<div class="scroll" tabindex="0" role="group" aria-label="Table"><table>')
    return HelpPage(title=blocks[1].content, html=html.replace("</table>", "</table></div>"))


def _point_at_the_site(tokens: list[Token], folder: str) -> None:
    """Links and images name files, as the repository needs them to."""
    for token in tokens:
        if token.type == "image":
            token.attrSet("src", static(posixpath.normpath(posixpath.join(folder, str(token.attrs["src"])))))
        elif token.type == "link_open":
            _rewrite_link(link := token, folder)
        elif token.type == "link_close":
            token.tag = link.tag


def _rewrite_link(link: Token, folder: str) -> None:
    target, title = urlsplit(str(link.attrs["href"])), str(link.attrs.get("title", ""))
    if title.startswith(_EXAMPLE):
        link.tag = "button"
        link.attrs = {"class": "primary", "form": "example", "name": "example", "value": title.removeprefix(_EXAMPLE)}
    elif target.path and not target.scheme:
        name = posixpath.normpath(posixpath.join(folder, target.path)).removesuffix(".md")
        if name in page_files():
            address = reverse("help") if name == _INDEX else reverse("help_page", args=[name])
            link.attrSet("href", target._replace(path=address).geturl())
        else:  # such as the changelog, which only the repository has
            link.tag, link.attrs = "span", {}
