"""However odd a request is, it gets an answer or a refusal, never a server error."""

import json

import pytest
from django.contrib.auth.models import User
from django.test import Client

from analyses.options import MODEL_FIELDS, READING_FIELDS
from tests.admin.desk import QUEUE, page_of
from tests.web.site import HOURS, as_file, id_of, upload

pytestmark = pytest.mark.django_db
FORM = "application/x-www-form-urlencoded"
ODD_VALUES = {
    "NUL": "a%00b",
    "not UTF-8": "%ff%ed%a0%80",
    "huge": "9" * 5000,
    "repeated": "1&{name}=2",
    "not a number": "nan",
    "half an address": "//[",
}
FIT = [*MODEL_FIELDS, *READING_FIELDS]
VIEW = ["confidence", "at", "weight", "route", "notation", "alternative", "null_value"]
# The method, the address, a sound request, and the fields to spoil one at a time.
REQUESTS = [
    ("POST", "/", f"text={HOURS}", ["text", "example", "editing", "next"]),
    ("POST", "/", "", ["grid"]),
    ("POST", "{draft}", "", ["x", "sheet", "encoding", "header_row"]),
    ("GET", "{draft}", "", ["x", "y", "sheet", "encoding", "header_row"]),
    ("GET", "/mine/", "", ["q", "page"]),
    ("GET", "{url}", "", [*VIEW, "page"]),
    ("GET", "{url}options/", "", ["where"]),
    ("GET", "{url}regression.R", "", ["confidence"]),
    ("POST", "{url}refit/", "", [*FIT, "include", "excluded_rows", "range_of"]),
    ("POST", "{url}reading/", "", ["sheet", "encoding"]),
    ("POST", "{url}rename/", "", ["title"]),
    ("POST", "{url}work/", "", ["slope", "at", "products"]),
    ("POST", "{url}calibration/", "action=save&unknowns=80", ["unknowns", "name", "limit", "role", "answer"]),
    ("POST", "{url}calibration/?refit", "unknowns=80", ["curve", "weights", "exclude", "include", "change"]),
    ("GET", "{url}additions/", "", ["dilution"]),
    ("GET", "{url}run/", "", ["kind"]),
    ("GET", "/sums/", "n=5", ["n", "sum_x"]),
    ("POST", "/api/analyses/", f"text={HOURS}", [*FIT, "from", "confidence"]),
    ("GET", "{api}predict/", "", ["x", "weight"]),
    ("GET", "{api}inverse/", "", ["y", "dilution"]),
    ("GET", QUEUE, "", ["q", "o", "p", "source", "attention", "review_status__exact", "created_at__gte", "n"]),
    ("POST", QUEUE, "action=approve&index=0", ["_selected_action", "select_across", "action", "index"]),
    ("POST", QUEUE, "action=flag&_selected_action=a", ["as_of", "note"]),
    ("POST", "{review}", "decision=flag", ["note", "decision"]),
    ("POST", "/admin/login/", "username=a&password=b", ["username", "password", "next"]),
]


@pytest.fixture
def client(settings):
    settings.AXES_FAILURE_LIMIT = 1000
    client = Client(raise_request_exception=False)
    client.force_login(User.objects.create_superuser("admin"), "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def places(client):
    url, draft = upload(client), client.post("/", {"file": as_file("x,y\n1,2\n")})["Location"]
    return {"url": url, "draft": draft, "api": f"/api/analyses/{id_of(url)}/", "review": page_of(url)}


def failures(answers):
    return [f"{what}: {answer.exc_info}"[:160] for what, answer in answers if answer.status_code >= 500]


@pytest.mark.parametrize(("method", "address", "sound", "names"), REQUESTS, ids=[" ".join(r[:2]) for r in REQUESTS])
def test_any_value_in_any_field(client, places, method, address, sound, names):
    def send(name, value):
        others = [pair for pair in sound.split("&") if not pair.startswith(f"{name}=")]
        fields, path = "&".join([*others, f"{name}={value.format(name=name)}"]), address.format(**places)
        return client.get(f"{path}?{fields}") if method == "GET" else client.post(path, fields, FORM)

    assert failures(((name, kind), send(name, odd)) for name in names for kind, odd in ODD_VALUES.items()) == []


@pytest.mark.parametrize("method", ["GET", "POST", "PUT", "DELETE", "OPTIONS"])
def test_any_method_at_any_address(client, places, method):
    odd = ["/a/%00/", "/upload/%00/", "{url}own/%ff%00/", "{url}calibration/%00/", "{url}charts/%00.json"]
    odd += ["{api}batches/%00/", "/admin/auth/user/%00/change/", "/healthz", "/api/"]
    paths = {address.format(**places) for address in (*odd, *(request[1] for request in REQUESTS))}
    assert failures((path, client.generic(method, path)) for path in paths) == []


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("multipart/form-data", b"text"),
        ("multipart/form-data; boundary=b", b"--b\r\nContent-Disposition: form-data; name=\xff\r\n\r\n\xff"),
        ("multipart/form-data; boundary=b", b"--b\r\nContent-Disposition: form-data; filename*=x''%41\r\n\r\n1"),
        (FORM, b"text=\xff\xfe"),
        (FORM, b"x=1&" * 30_000),
        ("application/json", b"\xff"),
        ("application/json", b"[" * 100_000),
        ("application/json", json.dumps({"answers": {"slope": "\ud800", "\ud800": "\0"}, "at": "\ud800"})),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_any_body(client, places, content_type, body):
    paths = ["/", "/api/analyses/", f"{places['api']}check/", f"{places['api']}batches/"]
    answers = ((path, client.generic("POST", path, body, CONTENT_TYPE=content_type)) for path in paths)
    assert failures(answers) == []


@pytest.mark.parametrize("header", ["Referer", "Authorization", "Cookie", "User-Agent"])
@pytest.mark.parametrize("value", ["//[", "Bearer \xff", 'showfit_owner=\xff; sessionid="\\000aaaaaaaa"; messages=a'])
def test_any_header(client, places, header, value):
    posts = {"/": {"text": HOURS}, "/api/analyses/": {"from": id_of(places["url"])}, "/admin/login/": {"username": "a"}}
    assert failures((path, client.post(path, form, headers={header: value})) for path, form in posts.items()) == []


def test_a_wrong_method_or_host_is_explained(client, places):
    wrong_method, wrong_host = client.get(f"{places['url']}rename/"), client.get("/", headers={"Host": "example.edu"})
    assert (wrong_method.status_code, wrong_method["Allow"]) == (405, "POST") and "Go back" in wrong_method.text
    assert wrong_host.status_code == 400 and "SHOWFIT_PUBLIC_URL" in wrong_host.text
    assert client.get("/healthz", headers={"Host": "example.edu"}).status_code == 200


def test_a_post_without_the_last_slash_keeps_its_data(client):
    assert client.post("/api/analyses", {"text": HOURS}, follow=True).json()["rows"]["used"] == 5
