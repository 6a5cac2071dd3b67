import pytest
from django.test import Client
from django.utils.html import escape

from tests.admin.desk import QUEUE, page_of
from tests.web.site import HOURS, upload, words_of


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", "100%{y}", 'a_b "c" \\d'])
def test_an_awkward_name_stays_text(client, admin_user, name):
    admin = Client()
    admin.force_login(admin_user, "django.contrib.auth.backends.ModelBackend")
    quoted = name.replace('"', '""')
    url = upload(client, HOURS.replace("hours", f'"{quoted}"'))
    pages = [client.get(url + page) for page in ("", "work/", "calibration/", "options/", "delete/", "erase/")]
    pages += [client.get("/mine/"), admin.get(QUEUE), admin.get(page_of(url))]
    for page in pages:
        assert name in words_of(page) and "<b>x" not in page.text
    assert f'<meta property="og:title" content="score against {escape(name)}">' in pages[0].text
