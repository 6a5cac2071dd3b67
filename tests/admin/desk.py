"""Short ways to use the review desk."""

import re

from django.contrib.auth.models import Group, User

from analyses.models import Analysis, Dataset, Source
from tests.web.site import id_of

QUEUE = "/admin/analyses/analysis/"


def new_reviewer(name="reviewer", password=None):
    user = User.objects.create_user(name, password=password, is_staff=True)
    user.groups.add(Group.objects.get(name="Reviewers"))
    return user


def page_of(url):
    return f"{QUEUE}{id_of(url)}/change/"


def status_of(url):
    return Analysis.objects.get(pk=id_of(url)).review_status


def listed(*titles, **fields):
    """Queue rows for one dataset, oldest first, with no data or result behind them."""
    source = Source.objects.create(name="listed.csv")
    dataset = Dataset.objects.create(source=source, row_count=5, outline={})
    row = {"used_columns": [], "equation": "y = 2x", "n": 5, "cross_check_agrees": True, "warning_count": 0} | fields
    return Analysis.objects.bulk_create(Analysis(source=source, dataset=dataset, title=t, **row) for t in titles)


def titles(client, query=""):
    return re.findall(r'class="field-title"><a [^>]*>(.*?)</a>', client.get(QUEUE + query).text)


def choose(client, action, ids, query="", **fields):
    return client.post(QUEUE + query, {"action": action, "_selected_action": ids, "index": 0, **fields}, follow=True)


def confirm(client, question, query="", **fields):
    """Sends the confirmation page's form, as a browser would."""
    form = {}
    for name, value in re.findall(r'<input type="hidden" name="([\w-]+)" value="([^"]*)"', question.text):
        form.setdefault(name, []).append(value)
    return client.post(QUEUE + query, form | fields, follow=True)
