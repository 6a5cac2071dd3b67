from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class AnalysesConfig(AppConfig):
    name = "analyses"

    def ready(self) -> None:
        post_migrate.connect(self.create_reviewers_group, sender=self)

    def create_reviewers_group(self, using: str, **_: Any) -> None:
        """Reviewers may look and decide, but not delete. Permissions that an operator has added are kept."""
        from django.contrib.auth.management import create_permissions
        from django.contrib.auth.models import Group, Permission

        create_permissions(self, verbosity=0, using=using)  # auth's own receiver may run after this one
        permissions = Permission.objects.using(using).filter(
            content_type__app_label=self.label, codename__in=("view_analysis", "review_analysis")
        )
        group, _created = Group.objects.using(using).get_or_create(name="Reviewers")
        group.permissions.add(*permissions)
