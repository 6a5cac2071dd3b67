import os
import sys
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection
from filelock import FileLock

from regression_site import database, server, static_files


class Command(BaseCommand):
    help = "Prepares the data folder, database and static files, then serves Showfit."
    # The checks import every view, which takes seconds and which only the workers need.
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on. Default: %(default)s.")
        parser.add_argument("--port", default=8000, type=int, help="Default: %(default)s.")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        if not 0 < port < 65536:
            raise CommandError("The port must be from 1 to 65535.")
        try:
            address = server.probe_port(host, port)
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            hint = "Choose another with --host or --port, or with `make run PORT=8001`."
            raise CommandError(f"Cannot listen on {host}, port {port}: {reason}. {hint}") from None
        self._prepare()
        greeting = self._greeting(address, port)
        connection.close()
        server.serve(address, port, on_ready=lambda: print(greeting, flush=True))

    def _prepare(self) -> None:
        try:
            with FileLock(settings.SHOWFIT_TEMP_DIR / "start.lock"):
                database.migrate()
                static_files.collect_if_changed()
        except DatabaseError as error:
            hint = "Check SHOWFIT_DATABASE_URL, or with SQLite the data folder and its disk."
            raise CommandError(f"Cannot use the database: {error}\n{hint}") from None
        except OSError as error:
            raise CommandError(f"Cannot prepare {settings.SHOWFIT_DATA_DIR}: {error}") from None

    def _greeting(self, address: str, port: int) -> str:
        host = f"[{address}]" if ":" in address else address
        lines = [f"Showfit is ready at http://{host}:{port}/ (Ctrl+C stops it).", f"Data: {settings.SHOWFIT_DATA_DIR}"]
        if not User.objects.filter(is_superuser=True).exists():
            program = f"{sys.executable} {sys.argv[0]}" if sys.argv[0].endswith(".py") else "showfit"
            lines.append(f"There is no admin yet. To review analyses at /admin/, make one: {program} createsuperuser")
        if settings.SESSION_COOKIE_SECURE and not settings.SHOWFIT_TRUSTED_PROXIES:
            lines.append("SHOWFIT_TRUSTED_PROXIES is not set, so all visitors share the limits of the proxy's address.")
        return "\n".join(lines)
