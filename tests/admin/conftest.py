import pytest
from django.test import Client

from tests.admin.desk import new_reviewer


@pytest.fixture
def reviewer(db):
    """A browser logged in as a member of Reviewers."""
    client = Client()
    client.force_login(new_reviewer(), "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def superuser(admin_user):
    client = Client()
    client.force_login(admin_user, "django.contrib.auth.backends.ModelBackend")
    return client
