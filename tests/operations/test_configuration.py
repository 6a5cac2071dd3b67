import re
import socket

import pytest
from django.core.exceptions import ImproperlyConfigured

from regression_site.environment import SETTINGS, read_environment
from tests.operations.servers import ROOT, Server, showfit


def test_the_manual_lists_every_setting_with_its_default_and_help():
    rows = re.findall(r"^\| `SHOWFIT_(\w+)` \|(.*)\| (.*) \|$", (ROOT / "docs/operating.md").read_text(), re.MULTILINE)
    documented = [(name, default.strip(), text) for name, default, text in rows]
    assert documented == [(setting.name, setting.default, setting.help) for setting in SETTINGS]


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("SHOWFIT_PUBLIC_URL", "showfit.example.edu", "such as https://"),
        ("SHOWFIT_PUBLIC_URL", "https://example.edu/showfit", "no path"),
        ("SHOWFIT_DATABASE_URL", "mysql://localhost/showfit", "postgresql://"),
        ("SHOWFIT_MAX_UPLOAD_MB", "10MB", "whole number"),
        ("SHOWFIT_MAX_UPLOAD_MB", "2000", "at most 500"),
        ("SHOWFIT_WORKERS", "0", "above 0"),
        ("SHOWFIT_SECRET_KEY", "secret", "too short"),
        ("SHOWFIT_TRUSTED_PROXIES", "nginx", "IP addresses"),
        ("SHOWFIT_CONTACT_URL", "help@example.edu", "mailto:"),
        ("SHOWFIT_DATADIR", "data", "Did you mean SHOWFIT_DATA_DIR"),
    ],
)
def test_a_wrong_setting_is_named_with_a_hint(name, value, hint):
    with pytest.raises(ImproperlyConfigured, match=f"{name} .*{hint}"):
        read_environment({name: value})


def test_settings_are_read_in_their_units():
    values = read_environment(
        {"SHOWFIT_MAX_STORED_MB": "5", "SHOWFIT_PUBLIC_URL": "https://Fit.Example.edu/", "SHOWFIT_SERVICE_HOST": "x"}
    )
    assert values["MAX_STORED_MB"] == 5_242_880
    assert values["PUBLIC_URL"] == "https://fit.example.edu"


def test_a_wrong_setting_stops_the_command_without_a_traceback(tmp_path):
    result = showfit(tmp_path, "serve", MAX_ROWS="many")
    assert result.returncode == 1
    assert result.stderr.startswith("Showfit cannot start. SHOWFIT_MAX_ROWS")


def test_a_data_folder_that_cannot_be_made_stops_the_command(tmp_path):
    (tmp_path / "file").touch()
    assert "Set SHOWFIT_DATA_DIR" in showfit(tmp_path / "file" / "data", "serve").stderr


def test_a_database_that_does_not_answer_stops_the_start(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        url = f"postgresql://showfit:hunter2@127.0.0.1:{deaf.getsockname()[1]}/showfit"
        result = showfit(tmp_path, "serve", "--port", port, DATABASE_URL=url)
    assert "Connection refused" in result.stderr
    assert "Check SHOWFIT_DATABASE_URL" in result.stderr
    assert "hunter2" not in result.stderr


def test_a_backup_of_the_wrong_folder_is_refused(tmp_path):
    assert "has not used this database" in showfit(tmp_path, "backup").stderr


def test_an_admin_can_be_made_before_the_first_start(tmp_path):
    result = showfit(tmp_path / "data", "createsuperuser", "--no-input", "--username=root", "--email=root@example.edu")
    assert "created successfully" in result.stdout, result.stderr


def test_the_deployment_checks_are_clean_on_an_https_address(tmp_path):
    result = showfit(tmp_path, "check", "--deploy", PUBLIC_URL="https://showfit.example.edu")
    assert result.stdout == "System check identified no issues (1 silenced).\n", result.stderr


def test_an_https_site_sends_hsts_without_preload(tmp_path):
    with Server(tmp_path / "data", WORKERS=1, PUBLIC_URL="https://showfit.example.edu") as server:
        assert server.get("/").headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
