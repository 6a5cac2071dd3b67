"""The one folder that Showfit writes to. Only its owner can read the data and the secret."""

import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def prepare(folder: Path, temp_folder: Path, given_secret: str | None) -> str:
    """Makes whatever is missing, and returns the secret key."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        temp_folder.mkdir(mode=0o700, exist_ok=True)
        with FileLock(temp_folder / "secret.lock"):
            return given_secret or _kept_secret(private_file(folder / "secret_key"))
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be used: {error.strerror}. Set SHOWFIT_DATA_DIR to one you can write to."
        ) from None


def private_file(path: Path) -> Path:
    if not path.exists():
        path.touch(mode=0o600)
    return path


def _kept_secret(path: Path) -> str:
    if not path.read_text():
        path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()
