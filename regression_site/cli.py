"""The `showfit` command, which is also manage.py."""

import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    try:
        # Left to itself, Django would answer a wrong setting with "Unknown command".
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "regression_site.settings"))
    except ImproperlyConfigured as error:
        sys.exit(f"Showfit cannot start. {error}")
    execute_from_command_line()
