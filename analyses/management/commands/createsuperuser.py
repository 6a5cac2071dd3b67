from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from regression_site.server import prepare


class Command(createsuperuser.Command):
    def execute(self, *args: Any, **options: Any) -> Any:
        """Works before the first start too."""
        prepare()
        return super().execute(*args, **options)
