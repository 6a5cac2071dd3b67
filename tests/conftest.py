import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that use Django's database, so that `-m database` can run them again on PostgreSQL."""
    for item in items:
        uses_database = item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)
        if uses_database and "browser" not in item.fixturenames:
            item.add_marker("database")
