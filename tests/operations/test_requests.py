"""What the middleware does to every request: headers, proxies and limits. No request here leaves the process."""

import logging
from ipaddress import ip_network
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.core.files.base import ContentFile
from django.db import OperationalError
from filelock import FileLock

from regression_site import traffic
from regression_site.logs import HideSecrets
from regression_site.middleware.proxy import ProxyMiddleware
from tests.operations.servers import line

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Fresh tallies, 20 seconds into a day."""
    now = SimpleNamespace(seconds=86_400 * 20_000 + 20)
    monkeypatch.setattr(traffic, "tallies", traffic.shared_tallies())
    monkeypatch.setattr(traffic, "time", SimpleNamespace(time=lambda: now.seconds))
    return now


def post(client, rows=8, **extra):
    return client.post("/api/analyses/", {"text": line(slope=2, rows=rows)}, **extra)


@pytest.mark.parametrize("path", ["/", "/mine/", "/admin/login/", "/api/docs", "/api/analyses/none/", "/nowhere/"])
def test_every_answer_is_guarded(client, path):
    headers = client.get(path).headers
    policy = dict(part.split(" ", 1) for part in headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["script-src"] == "'self'"
    assert headers["Referrer-Policy"] == "same-origin"
    assert "private" in headers["Cache-Control"]
    assert ("noindex" in headers.get("X-Robots-Tag", "")) == (path != "/")


def test_public_pages_use_no_session(client):
    client.post("/", {"text": line(slope=2)}, follow=True)
    assert set(client.cookies) <= {"csrftoken", "showfit_owner", "messages"}


def test_health_follows_the_database(client, monkeypatch):
    def fail(*arguments):
        raise OperationalError

    assert client.get("/healthz").status_code == 200
    monkeypatch.setattr("django.db.backends.utils.CursorWrapper.execute", fail)
    assert client.get("/healthz").status_code == 503


@pytest.mark.parametrize(
    ("sender", "forwarded", "believed"),
    [
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("127.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("::ffff:127.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("127.0.0.1", "203.0.113.9, 198.51.100.7", "198.51.100.7"),
        ("127.0.0.1", "203.0.113.9, 198.51.100.7, 127.0.0.2", "198.51.100.7"),
        ("127.0.0.1", "203.0.113.9, unknown", "127.0.0.1"),
        ("127.0.0.1", "", "127.0.0.1"),
    ],
)
def test_a_forwarded_address_is_believed_only_from_a_configured_proxy(rf, settings, sender, forwarded, believed):
    settings.SHOWFIT_TRUSTED_PROXIES = [ip_network("127.0.0.0/8")]
    request = rf.get("/", REMOTE_ADDR=sender, HTTP_X_FORWARDED_FOR=forwarded)
    assert ProxyMiddleware(lambda seen: seen.META["REMOTE_ADDR"])(request) == believed


@pytest.mark.parametrize(
    ("proxies", "scheme", "status"), [([], "http", 200), (["127.0.0.1"], "https", 200), (["127.0.0.1"], "http", 301)]
)
def test_an_https_site_redirects_only_when_its_proxy_saw_http(client, settings, proxies, scheme, status):
    settings.SHOWFIT_PUBLIC_URL, settings.SECURE_SSL_REDIRECT = "https://showfit.example.edu", True
    settings.SHOWFIT_TRUSTED_PROXIES = [*map(ip_network, proxies)]
    assert client.get("/healthz", HTTP_X_FORWARDED_PROTO=scheme).status_code == status


def test_links_use_the_public_address_whatever_host_the_proxy_sends(client, settings):
    settings.SHOWFIT_PUBLIC_URL = "https://showfit.example.edu:8443"
    assert post(client, HTTP_HOST="127.0.0.1:8000").json()["url"].startswith("https://showfit.example.edu:8443/a/")
    assert post(client, HTTP_HOST="other.example").status_code == 400


def test_made_up_forwarded_addresses_do_not_escape_the_login_throttle(client, admin_user):
    def log_in(password, n, **extra):
        fields = {"username": admin_user.username, "password": password}
        return client.post("/admin/login/", fields, HTTP_X_FORWARDED_FOR=f"198.51.100.{n}", **extra)

    assert [log_in("wrong", n).status_code for n in range(5)] == [200, 200, 200, 200, 429]
    assert log_in("password", 6).status_code == 429
    assert log_in("password", 7, REMOTE_ADDR="192.0.2.1").status_code == 302


def test_requests_are_limited_for_each_address_and_minute(client, settings, clock):
    settings.SHOWFIT_REQUESTS_PER_MINUTE = 2
    assert [client.get("/").status_code for _ in range(3)] == [200, 200, 429]
    refusal = post(client)
    assert (refusal.json()["error"]["code"], refusal["Retry-After"]) == ("too_many_requests", "40")
    assert client.get("/", REMOTE_ADDR="192.0.2.1").status_code == 200
    clock.seconds += 40
    assert client.get("/").status_code == 200


def test_one_ipv6_network_is_one_address(client, settings):
    settings.SHOWFIT_REQUESTS_PER_MINUTE = 1
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"]
    assert [client.get("/healthz", REMOTE_ADDR=address).status_code for address in addresses] == [200, 429, 200]


def test_uploads_are_limited_for_each_address_and_day(client, settings, clock):
    settings.SHOWFIT_UPLOAD_BYTES_PER_DAY = 5000
    link = post(client, rows=400).json()["url"]
    clock.seconds += 3600
    refusal = post(client, rows=400)
    assert (refusal.status_code, refusal["Retry-After"]) == (429, "82780")
    assert client.get(link).status_code == 200
    clock.seconds += 82_780
    assert post(client, rows=400).status_code == 201


def test_a_page_that_is_sent_too_much_answers_with_a_page(client, settings):
    settings.SHOWFIT_TABLE_LIMITS = settings.SHOWFIT_TABLE_LIMITS | {"max_bytes": 2**20}
    refusal = client.post("/", {"text": "1" * 3_000_000})
    assert refusal.status_code == 413
    assert "up to 1 MB" in refusal.text


def test_long_text_and_thousands_of_fields_get_through(client):
    fields = urlencode({"text": line(slope=2, rows=250_000), "exclude": range(1, 4001)}, doseq=True)
    answer = client.post("/api/analyses/", fields, content_type="application/x-www-form-urlencoded")
    assert answer.json()["rows"] == {"used": 246_000, "left_out": 4000}


def test_reading_an_uploaded_file_does_not_copy_it(rf):
    file = rf.post("/", {"file": ContentFile(b"1,2\n" * 100_000, "data.csv")}).FILES["file"]
    first = file.read()
    file.seek(0)
    assert file.read() is first


def test_large_work_is_refused_when_the_machine_stays_busy(client, settings):
    settings.SHOWFIT_HEAVY_JOBS, settings.SHOWFIT_HEAVY_WAIT_SECONDS = 1, 0.1
    large = post(client, rows=200_000).json()["id"]
    with FileLock(settings.SHOWFIT_TEMP_DIR / "heavy-0.lock"):
        refusals = [
            post(client, rows=200_000),
            client.post("/api/analyses/", {"from": large}),
            client.get(f"/api/analyses/{large}/data.csv"),
        ]
        assert client.get(f"/a/{large}/").status_code == 200
        assert post(client).status_code == 201
    assert [(refusal.status_code, refusal.get("Retry-After")) for refusal in refusals] == [(429, "30")] * 3


def test_a_small_table_with_many_categories_is_large_work(client, settings):
    settings.SHOWFIT_HEAVY_JOBS, settings.SHOWFIT_HEAVY_WAIT_SECONDS = 1, 0.1
    fields = {"text": "x,y\n" + "".join(f"{row % 40},{row % 7}\n" for row in range(8000)), "x": "x", "y": "y"}
    with FileLock(settings.SHOWFIT_TEMP_DIR / "heavy-0.lock"):
        assert client.post("/api/analyses/", fields).status_code == 201
        assert client.post("/api/analyses/", fields | {"categorical": "x"}).status_code == 429


def test_a_logged_path_loses_its_id_and_token():
    record = logging.makeLogRecord({"msg": "Error: %s", "args": (f"/a/{'c0' * 12}/own/{'9f' * 24}/",)})
    HideSecrets().filter(record)
    assert record.getMessage() == "Error: /a/<hidden>/own/<hidden>/"
