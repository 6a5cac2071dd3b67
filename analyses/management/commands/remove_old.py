from datetime import timedelta
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from analyses.models import Analysis
from analyses.services.deletion import delete_analyses, purge_drafts
from regression_site.database import require_tables


class Command(BaseCommand):
    help = "Deletes analyses older than a number of days, with any data that no other analysis uses."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--days", type=int, required=True, help="Keep the analyses of this many days.")
        parser.add_argument("--dry-run", action="store_true", help="Count them and delete nothing.")

    def handle(self, *, days: int, dry_run: bool, **options: Any) -> str:
        if not 1 <= days <= 36_500:
            raise CommandError("--days must be from 1 to 36500.")
        require_tables()
        old = Analysis.objects.filter(created_at__lt=timezone.now() - timedelta(days=days))
        if dry_run:
            return f"Analyses that would be deleted: {old.count()}"
        purge_drafts()
        return f"Analyses deleted: {delete_analyses(analyses=old)}"
