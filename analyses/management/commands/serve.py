import os
import shlex
import sys
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from regression_site import server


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
        server.prepare()
        greeting = self._greeting(address, port)
        connection.close()
        server.serve(address, port, on_ready=lambda: print(greeting, flush=True))

    def _greeting(self, address: str, port: int) -> str:
        host = f"[{address}]" if ":" in address else address
        lines = [f"Showfit is ready at http://{host}:{port}/ (Ctrl+C stops it).", f"Data: {settings.SHOWFIT_DATA_DIR}"]
        if not User.objects.filter(is_superuser=True).exists():
            command = shlex.join([sys.executable, sys.argv[0]] if sys.argv[0].endswith(".py") else sys.argv[:1])
            if "SHOWFIT_DATA_DIR" in os.environ:
                command = f"SHOWFIT_DATA_DIR={shlex.quote(str(settings.SHOWFIT_DATA_DIR))} {command}"
            lines.append(f"There is no admin yet. To use /admin/, make one with:\n  {command} createsuperuser")
        if settings.SESSION_COOKIE_SECURE and not settings.SHOWFIT_TRUSTED_PROXIES:
            lines.append("SHOWFIT_TRUSTED_PROXIES is not set, so all visitors share the limits of the proxy's address.")
        return "\n".join(lines)
