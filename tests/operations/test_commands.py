from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from analyses.models import Analysis, Source
from regression_site import database
from tests.operations.servers import line

pytestmark = pytest.mark.django_db


@pytest.fixture
def old_and_new(client):
    ids = [client.post("/api/analyses/", {"text": line(slope)}).json()["id"] for slope in (1, 2)]
    for pk, days in zip(ids, (31, 29), strict=True):
        Analysis.objects.filter(pk=pk).update(created_at=timezone.now() - timedelta(days=days))
    return ids


def test_old_analyses_are_removed_with_their_data(client, old_and_new):
    assert call_command("remove_old", days=30) == "Analyses deleted: 1"
    assert [client.get(f"/a/{pk}/").status_code for pk in old_and_new] == [410, 200]
    assert Source.objects.count() == 1


def test_a_dry_run_removes_nothing(old_and_new):
    assert call_command("remove_old", days=30, dry_run=True) == "Analyses that would be deleted: 1"
    assert Analysis.objects.count() == 2


def test_removing_needs_an_age_of_a_day_or_more():
    with pytest.raises(CommandError, match="--days"):
        call_command("remove_old", days=0)


def test_removing_with_the_wrong_settings_says_which_to_check(monkeypatch):
    monkeypatch.setattr(connection.introspection, "table_names", list)
    with pytest.raises(CommandError, match="SHOWFIT_DATA_DIR"):
        call_command("remove_old", days=30)


def test_a_full_disk_stops_a_start_only_if_there_is_something_to_migrate(monkeypatch):
    def full_disk(*arguments, **options):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(database, "call_command", full_disk)
    database.migrate()
    MigrationRecorder(connection).record_unapplied("sessions", "0001_initial")
    with pytest.raises(OperationalError):
        database.migrate()


def test_the_migrations_match_the_models():
    call_command("makemigrations", "analyses", check=True, dry_run=True, verbosity=0)
