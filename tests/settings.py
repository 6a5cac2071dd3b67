"""The real settings, on a temporary data folder, with static files served from where they lie."""

import os
import tempfile

data_folder_for_this_run = tempfile.TemporaryDirectory(prefix="showfit-tests-", ignore_cleanup_errors=True)
# A developer's own settings must not reach the tests. TEST_DATABASE_URL runs them on PostgreSQL.
for name in [name for name in os.environ if name.startswith("SHOWFIT_")]:
    del os.environ[name]
os.environ["SHOWFIT_DATA_DIR"] = data_folder_for_this_run.name
os.environ["SHOWFIT_DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from regression_site.settings import *  # noqa: E402, F403
from regression_site.settings import DATABASES, SHOWFIT_DATA_DIR  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, since threads cannot share Django's in-memory database safely.
    DATABASES["default"]["TEST"] = {"NAME": str(SHOWFIT_DATA_DIR / "test.sqlite3")}

STATIC_ROOT = None
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
