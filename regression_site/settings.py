"""Django's settings, worked out from the table in environment.py."""

import sys
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs

from regression_site import data_folder
from regression_site.environment import read_environment

env = read_environment()
package = Path(__file__).resolve().parent
# A wheel carries docs/, templates/ and static/ inside this package; a checkout has them beside it.
assets = package if (package / "templates").is_dir() else package.parent

SHOWFIT_DATA_DIR: Path = env["DATA_DIR"] or platformdirs.user_data_path("showfit", appauthor=False)
SHOWFIT_TEMP_DIR = SHOWFIT_DATA_DIR / "tmp"
SHOWFIT_DOCS_DIR = assets / "docs"
SHOWFIT_STATIC_DIR = assets / "static"
SHOWFIT_PUBLIC_URL: str = env["PUBLIC_URL"] or ""
SHOWFIT_CONTACT_URL: str = env["CONTACT_URL"] or ""
SHOWFIT_TRUSTED_PROXIES: list[Any] = env["TRUSTED_PROXIES"] or []
SHOWFIT_WORKERS: int | None = env["WORKERS"]
SHOWFIT_TABLE_LIMITS: dict[str, int] = {
    "max_bytes": env["MAX_UPLOAD_MB"],
    "max_rows": env["MAX_ROWS"],
    "max_columns": env["MAX_COLUMNS"],
    "max_cells": env["MAX_CELLS"],
}
SHOWFIT_MAX_STORED_BYTES: int | None = env["MAX_STORED_MB"]
SHOWFIT_REQUESTS_PER_MINUTE: int = env["REQUESTS_PER_MINUTE"]
SHOWFIT_UPLOAD_BYTES_PER_DAY: int = env["UPLOAD_MB_PER_DAY"]
SHOWFIT_HEAVY_JOBS: int = env["HEAVY_JOBS"]
SHOWFIT_HEAVY_WAIT_SECONDS: float = env["HEAVY_WAIT_SECONDS"]
SHOWFIT_STALL_SECONDS: float = env["STALL_SECONDS"]

DEBUG = False
SECRET_KEY = data_folder.prepare(SHOWFIT_DATA_DIR, SHOWFIT_TEMP_DIR, env["SECRET_KEY"])
ROOT_URLCONF = "regression_site.urls"
WSGI_APPLICATION = "regression_site.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "analyses",
    "django.contrib.admin.apps.SimpleAdminConfig",  # urls.py loads the admin, so that commands start quickly.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
]

MIDDLEWARE = [
    "regression_site.middleware.proxy.ProxyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "regression_site.middleware.compression.CompressionMiddleware",
    "regression_site.middleware.headers.HeadersMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "regression_site.middleware.addresses.AddressMiddleware",
    "regression_site.middleware.intake.IntakeMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "analyses.web.middleware.OwnerCookieMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
    "analyses.web.problems.RefusalMiddleware",
    "analyses.web.middleware.RemovalMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "analyses.services.access.preview_context",
            ],
        },
    },
]
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

if database := env["DATABASE_URL"]:
    pool = {"min_size": 1, "max_size": 8 + SHOWFIT_HEAVY_JOBS, "timeout": 10}
    database["OPTIONS"] = {"connect_timeout": 5, "pool": pool, **database.get("OPTIONS", {})}
    database["CONN_HEALTH_CHECKS"] = True
else:
    pragmas = (
        # A small save rewrites some twenty whole pages, and a large one pays for each. This must come before WAL.
        "page_size=16384",
        "journal_mode=WAL",
        "synchronous=FULL",  # A link that was handed out survives a power cut.
        "secure_delete=ON",  # Deleted data is overwritten, not just marked as free.
        "temp_store=MEMORY",  # Nothing is written outside the data folder.
        "wal_autocheckpoint=16384",  # A last resort, at 256 MB: `showfit serve` does this between requests.
    )
    database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data_folder.private_file(SHOWFIT_DATA_DIR / "showfit.sqlite3"),
        "CONN_MAX_AGE": None,  # A new connection must read the schema and prepare each statement again.
        "OPTIONS": {
            "init_command": ";".join(f"PRAGMA {pragma}" for pragma in pragmas),
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
        },
    }
DATABASES = {"default": database}

STATIC_URL = "/static/"
STATIC_ROOT: Path | None = SHOWFIT_DATA_DIR / "showfit-static"
STATICFILES_DIRS = [SHOWFIT_STATIC_DIR, ("images", SHOWFIT_DOCS_DIR / "images")]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "regression_site.static_files.SuppliedFinder",
]
STORAGES = {"staticfiles": {"BACKEND": "regression_site.static_files.HashedStorage"}}
WHITENOISE_KEEP_ONLY_HASHED_FILES = True

# The gateway caps a body and keeps it on disk until its turn, so only a few large ones are read at once.
DATA_UPLOAD_MAX_MEMORY_SIZE = None
FILE_UPLOAD_MAX_MEMORY_SIZE = sys.maxsize
FILE_UPLOAD_HANDLERS = ["regression_site.uploads.SingleCopyUploadHandler"]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SHOWFIT_PUBLIC_URL:
    public_host = urlsplit(SHOWFIT_PUBLIC_URL).hostname or ""
    ALLOWED_HOSTS.append(f"[{public_host}]" if ":" in public_host else public_host)
    CSRF_TRUSTED_ORIGINS = [SHOWFIT_PUBLIC_URL]
https = SHOWFIT_PUBLIC_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = https
SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = https
# That check asks for HSTS "preload", which binds a whole domain for years and is not one site's to send.
SILENCED_SYSTEM_CHECKS = ["security.W021"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if https else 0
# Other sites get no referrer. "no-referrer" would also make browsers send "Origin: null", which fails the CSRF check.
SECURE_REFERRER_POLICY = "same-origin"

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = env["LOGIN_ATTEMPTS"]
AXES_COOLOFF_TIME = timedelta(minutes=env["LOGIN_LOCKOUT_MINUTES"])
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
AXES_ENABLE_RETRY_AFTER_HEADER = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "filters": {"hide_secrets": {"()": "regression_site.logs.HideSecrets"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["hide_secrets"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},  # Its warnings are one for every 4xx.
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # Scanners cause these; the page says what to set.
    },
}
