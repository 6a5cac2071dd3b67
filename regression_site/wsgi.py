"""The application for Django's own `runserver`. `showfit serve` starts from worker.py."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "regression_site.settings")
application = get_wsgi_application()
