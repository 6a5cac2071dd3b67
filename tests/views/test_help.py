"""The help pages: every link, picture and example leads somewhere."""

import re
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from django.contrib.staticfiles import finders

from analyses.views.examples import EXAMPLES
from analyses.views.help_pages import page_files

ROOT = Path(__file__).parents[2]


def article(client, address):
    response = client.get(address)
    assert response.status_code == 200, address
    return re.search(r"<article.*</article>", response.content.decode(), re.S)[0]


@pytest.mark.parametrize("name", page_files())
def test_links_pictures_and_examples_exist_on_the_site(client, name):
    address = f"/help/{name}/"
    page = article(client, address)
    for link in re.findall(r'<a href="([/#][^"]*)"', page):
        target = urlsplit(urljoin(address, link))
        assert not target.fragment or f'id="{unquote(target.fragment)}"' in article(client, target.path), link
    for picture, words in re.findall(r'<img src="/static/([^"]*)" alt="([^"]*)"', page):
        assert finders.find(picture) and words
    assert set(re.findall(r'name="example" value="(\w+)"', page)) <= set(EXAMPLES)
    assert not re.search(r"<[^>]* style=", page)


@pytest.mark.parametrize("file", [ROOT / "README.md", *page_files().values()], ids=lambda file: file.name)
def test_links_and_pictures_exist_in_the_repository(file):
    paths = re.findall(r"\]\(([\w./-]+)[#)]", file.read_text(encoding="utf-8"))
    assert [path for path in paths if not (file.parent / path).exists()] == []


def test_every_term_has_its_entry(client):
    templates = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "templates").rglob("*.html"))
    terms = set(re.findall(r'{% term "([^"]+)"', templates))
    assert {"vif", "standardized"} <= terms <= set(re.findall(r'id="([^"]+)"', article(client, "/help/glossary/")))


def test_the_index_lists_every_page(client):
    listed = set(re.findall(r'href="/help/([^"#]+)/', article(client, "/help/")))
    assert listed == set(page_files()) - {"README"}


@pytest.mark.parametrize("name", ["nothing", "../README", "images/results.png", "glossary.md"])
def test_only_the_docs_are_served(client, name):
    assert client.get(f"/help/{name}/").status_code == 404
