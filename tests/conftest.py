import os

import pytest

from tests.shared_data import ABSENT


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that use Django's database, so that `-m database` can run them again on PostgreSQL."""
    for item in items:
        uses_database = item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)
        if uses_database and "browser" not in item.fixturenames:
            item.add_marker("database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Fails a test that skips for want of the outside data, when .ci/run has seen that the data is there."""
    report = yield
    if os.environ.get("TEST_OUTSIDE_DATA") == "required" and report.skipped and ABSENT in str(report.longrepr):
        report.outcome, report.longrepr = "failed", "The outside data is there, but this test did not find it."
    return report
