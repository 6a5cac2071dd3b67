"""Short ways to use the site, as a browser and as a program."""

import html
import re

from django.core.files.uploadedfile import SimpleUploadedFile

HOURS = "hours,score\n2,70\n3,85\n5,95\n7,80\n8,90\n"
CLASS_LIST = (
    "Form 7 of Oakfield School\n"
    "pupil,hours,score,postcode\n"
    "Zebedee,2,70,90210\nYolanda,3,85,10573\nXavier,5,95,60614\nWinifred,4,expelled,73301\n"
    "Vikram,7,80,94110\nUrsula,8,90,30305\n"
)
# Under a permalink, and open to anyone.
PAGES = [
    "",
    "?practice=1",
    "options/",
    "options/?where=pupil",
    "options/?where=score",
    "work/",
    "calibration/",
    "charts/scatter.json",
    "charts/order.json",
    "data.csv",
    "left-out.csv",
    "regression.py",
    "regression.R",
]


def as_file(content, name="data.csv"):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())


def made(response):
    """The address of the analysis that a form made."""
    assert response.status_code == 302, words_of(response)
    return response["Location"]


def upload(client, content=HOURS, name="data.csv", **fields):
    return made(client.post("/", {"file": as_file(content, name), "publish": "*", **fields}))


def refit(client, url, **fields):
    return made(client.post(f"{url}refit/", {"publish": "*", **fields}))


def create(client, **fields):
    response = client.post("/api/analyses/", fields)
    assert response.status_code == 201, response.json()
    return response.json()


def id_of(url):
    return url.split("/")[2]


def figures(client, url, query=""):
    return client.get(f"/api/analyses/{id_of(url)}/{query}").json()


def bearer(answer):
    return {"Authorization": f"Bearer {answer['edit_token']}"}


def words_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.content.decode())).split())
