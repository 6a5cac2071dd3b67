from typing import Any

from django.core.management.commands import runserver

from regression_site.server import prepare


class Command(runserver.Command):
    def inner_run(self, *args: Any, **options: Any) -> None:
        """With debug off, pages need the collected static files."""
        prepare()
        super().inner_run(*args, **options)
