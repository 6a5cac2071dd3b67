"""Everything that an operator can set, in one table. docs/operating.md repeats it, and a test compares the two."""

import difflib
import ipaddress
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

PREFIX = "SHOWFIT_"


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError("must be a whole number above 0, in digits alone")
    return int(text)


def megabytes(text: str) -> int:
    return count(text) * 2**20


def upload_size(text: str) -> int:
    if count(text) > 500:
        raise ValueError("must be at most 500, since a file is stored as one value in the database")
    return megabytes(text)


def folder(text: str) -> Path:
    return Path(text).expanduser().resolve()


def origin(text: str) -> str:
    url = urlsplit(text.lower().rstrip("/"))
    if url.scheme not in ("http", "https") or not url.hostname or url.path or url.query or url.fragment or url.username:
        raise ValueError("must be an address with no path, such as https://showfit.example.edu")
    return url.geturl()


def link(text: str) -> str:
    if not text.startswith(("https://", "http://", "mailto:")):
        raise ValueError("must start with https://, http:// or mailto:")
    return text


def secret(text: str) -> str:
    if len(text) < 16:
        raise ValueError("is too short. Make one with: python3 -c 'import secrets; print(secrets.token_urlsafe(50))'")
    return text


def postgresql(text: str) -> dict[str, Any]:
    if urlsplit(text).scheme not in ("postgres", "postgresql"):
        raise ValueError("must look like postgresql://user:password@host:5432/database")
    return dict(environ.Env.db_url_config(text))


def networks(text: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    try:
        return [ipaddress.ip_network(part.strip(), strict=False) for part in text.split(",")]
    except ValueError:
        raise ValueError("must be IP addresses or networks with commas between, such as 127.0.0.1,::1") from None


@dataclass(frozen=True)
class EnvVar:
    name: str
    parse: Callable[[str], Any]
    default: str
    help: str


SETTINGS = (
    EnvVar("DATA_DIR", folder, "", "The one folder written to. Unset: the user's data folder for the platform."),
    EnvVar("DATABASE_URL", postgresql, "", "A PostgreSQL database. Unset: SQLite, in the data folder."),
    EnvVar("PUBLIC_URL", origin, "", "The address that visitors use. Sets links, allowed hosts and secure cookies."),
    EnvVar("SECRET_KEY", secret, "", "Signs cookies. Unset: made once and kept in the data folder."),
    EnvVar("TRUSTED_PROXIES", networks, "", "Addresses or networks whose `X-Forwarded-*` headers are believed."),
    EnvVar("CONTACT_URL", link, "", "A page or `mailto:` address, linked from every page."),
    EnvVar("WORKERS", count, "", "Server processes. Unset: one for each core, from 2 to 4."),
    EnvVar("MAX_UPLOAD_MB", upload_size, "200", "The largest file or pasted text, up to 500."),
    EnvVar("MAX_ROWS", count, "5000000", "The most rows in a table."),
    EnvVar("MAX_COLUMNS", count, "2000", "The most columns in a table."),
    EnvVar("MAX_CELLS", count, "50000000", "The most cells in a table."),
    EnvVar("MAX_STORED_MB", megabytes, "", "New data is refused once this much is stored. Unset: no cap."),
    EnvVar("REQUESTS_PER_MINUTE", count, "20000", "Requests from one address, not counting static files."),
    EnvVar("UPLOAD_MB_PER_DAY", megabytes, "50000", "Data from one address in a UTC day."),
    EnvVar("HEAVY_JOBS", count, "2", "Large uploads, refits and exports that one machine works on at once."),
    EnvVar("HEAVY_WAIT_SECONDS", count, "45", "How long a further one waits for its turn before it is refused."),
    EnvVar("STALL_SECONDS", count, "60", "How long an upload or download may stand still before it is dropped."),
    EnvVar("LOGIN_ATTEMPTS", count, "5", "Wrong admin passwords from one address before it is locked out."),
    EnvVar("LOGIN_LOCKOUT_MINUTES", count, "15", "How long that lockout lasts."),
)


def read_environment(variables: Mapping[str, str] = os.environ) -> dict[str, Any]:
    """Each setting's value by its name without the prefix: None if it is unset and has no default."""
    known = [PREFIX + setting.name for setting in SETTINGS]
    for name in variables:
        # Only near misses are refused, since container platforms add SHOWFIT_ variables of their own.
        if name.startswith(PREFIX) and name not in known and (near := difflib.get_close_matches(name, known, 1, 0.85)):
            raise ImproperlyConfigured(f"{name} is not a setting. Did you mean {near[0]}?")
    values = {}
    for setting in SETTINGS:
        text = variables.get(PREFIX + setting.name, "").strip() or setting.default
        try:
            values[setting.name] = setting.parse(text) if text else None
        except ValueError as error:
            raise ImproperlyConfigured(f"{PREFIX}{setting.name} {error}.") from None
    return values
