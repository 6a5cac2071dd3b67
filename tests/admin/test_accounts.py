from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import Group, Permission, User
from django.core.management import call_command
from django.db.models import F
from django.test import Client

from tests.admin.desk import QUEUE, choose, new_reviewer, page_of, status_of
from tests.web.site import id_of, upload

pytestmark = pytest.mark.django_db
PASSWORD = "a long pass phrase"


@pytest.fixture(autouse=True)
def quick_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def log_in(password, address="192.0.2.1"):
    return Client().post("/admin/login/", {"username": "reviewer", "password": password}, REMOTE_ADDR=address)


def test_a_new_site_has_a_reviewers_group_and_no_account():
    assert not User.objects.exists()
    permissions = Group.objects.get(name="Reviewers").permissions.values_list("codename", flat=True)
    assert set(permissions) == {"view_analysis", "review_analysis"}


def test_an_upgrade_keeps_permissions_added_to_the_group():
    reviewers = Group.objects.get(name="Reviewers")
    reviewers.permissions.add(Permission.objects.get(codename="view_user"))
    call_command("migrate", verbosity=0)
    assert reviewers.permissions.count() == 3


def test_the_desk_needs_a_login_and_then_a_permission(client):
    url = upload(client)
    assert all("/admin/login/" in client.get(page)["Location"] for page in (QUEUE, page_of(url)))
    staff = User.objects.create_user("staff", is_staff=True)
    client.force_login(staff, "django.contrib.auth.backends.ModelBackend")
    assert client.get(QUEUE).status_code == client.get(page_of(url)).status_code == 403
    staff.user_permissions.add(Permission.objects.get(codename="view_analysis"))
    assert client.get(page_of(url)).status_code == 200
    assert client.post(page_of(url), {"decision": "approve"}).status_code == 403
    choose(client, "approve", [id_of(url)])
    assert status_of(url) == "unreviewed"


def test_five_wrong_passwords_lock_an_address_out_for_a_while():
    new_reviewer(password=PASSWORD)
    assert [log_in("wrong").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    locked = log_in(PASSWORD)
    assert locked.status_code == 429 and 0 < int(locked["Retry-After"]) <= 15 * 60
    assert log_in(PASSWORD, "192.0.2.2").status_code == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert log_in(PASSWORD).status_code == 302
