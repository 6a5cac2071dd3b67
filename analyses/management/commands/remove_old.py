from datetime import timedelta
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from analyses.models import Analysis
from analyses.services.deletion import delete_analyses, purge_drafts
from analyses.services.homework.setting import delete_homeworks, unused_since
from regression_site.database import require_tables


class Command(BaseCommand):
    help = (
        "Deletes analyses older than a number of days, with any data that no other uses, and homework as long unused."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--days", type=int, required=True, help="Keep the analyses of this many days.")
        parser.add_argument("--dry-run", action="store_true", help="Count them and delete nothing.")

    def handle(self, *, days: int, dry_run: bool, **options: Any) -> str:
        if not 1 <= days <= 36_500:
            raise CommandError("--days must be from 1 to 36500.")
        require_tables()
        limit = timezone.now() - timedelta(days=days)
        old, unused = Analysis.objects.filter(created_at__lt=limit), unused_since(limit)
        if dry_run:
            done, analyses, homeworks = "that would be deleted", old.count(), unused.count()
        else:
            purge_drafts()
            done, analyses, homeworks = "deleted", delete_analyses(analyses=old), delete_homeworks(homeworks=unused)
        return f"Analyses {done}: {analyses}" + (f"\nHomeworks {done}: {homeworks}" if homeworks else "")
