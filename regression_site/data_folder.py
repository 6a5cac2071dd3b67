"""The one folder that Showfit writes to. Only its owner can read what is in it."""

import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def prepare(folder: Path, given_secret: str | None) -> str:
    """Make whatever is missing, and return the secret key."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "tmp").mkdir(mode=0o700, exist_ok=True)
        return given_secret or _kept_secret(folder)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be used: {error.strerror}. Set SHOWFIT_DATA_DIR to one you can write to."
        ) from None


def _kept_secret(folder: Path) -> str:
    path = folder / "secret_key"
    with FileLock(folder / "tmp" / "secret.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
