from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection
from django.utils import timezone

from regression_site.database import back_up, require_tables


class Command(BaseCommand):
    help = "Copies the whole database to one file, even while Showfit is serving, and prints the file's path."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        text = "A new file, or an existing folder. Default: backups/ in the data folder."
        parser.add_argument("path", nargs="?", type=Path, help=text)

    def handle(self, *, path: Path | None, **options: Any) -> str:
        if path is None:
            path = settings.SHOWFIT_DATA_DIR / "backups"
            path.mkdir(mode=0o700, exist_ok=True)
        if path.is_dir():
            suffix = "sqlite3" if connection.vendor == "sqlite" else "dump"
            path /= f"showfit-{timezone.now():%Y%m%d-%H%M%S}.{suffix}"
        if path.exists():
            raise CommandError(f"{path} exists already. Name a new file.")
        try:
            require_tables()
            back_up(path)
        except (OSError, DatabaseError, CalledProcessError) as error:
            raise CommandError(f"No backup was made: {error}") from None
        return str(path)
