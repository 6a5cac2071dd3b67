"""Source (the private original) -> Dataset (one reading of it) -> Analysis. Blobs have tables of their own."""

import re
import secrets
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from analyses.text.searching import folded
from analyses.text.wording import MAX_TITLE_LENGTH

ID_PATTERN = re.compile(r"\b[0-9a-f]{24}\b")


def new_id() -> str:
    """96 random bits, in characters that survive being pasted into mail, chat and a shell."""
    return secrets.token_hex(12)


def search_text_of(row: Any) -> str:
    """The fields that the row's model lists in SEARCHED, folded. SQLite ignores only ASCII case."""
    return folded("\n".join(getattr(row, name) for name in row.SEARCHED))


class SearchText(models.TextField):
    """Holds `search_text_of` its row, as of the last save."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        return search_text_of(model_instance)


class Source(models.Model):
    """What one owner uploaded, pasted, typed or copied."""

    id = models.CharField(primary_key=True, max_length=24, default=new_id, editable=False)
    name = models.CharField(max_length=255)
    SEARCHED = ("name",)
    search_text = SearchText(default="", editable=False)
    # Of a viewer's copy: the nearest source that it descends from and that still exists.
    copied_from = models.CharField(max_length=24, blank=True, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True)
    stored_bytes = models.BigIntegerField(default=0)
    withdrawn = models.BooleanField(default=False)
    # Set while the data waits for an answer from the browser that sent it, and so has no analysis yet.
    draft_digest = models.CharField(max_length=64, blank=True, db_index=True)

    def __str__(self) -> str:
        return self.name


class Original(models.Model):
    source = models.OneToOneField(Source, primary_key=True, on_delete=models.CASCADE)
    size = models.BigIntegerField()  # before compression
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Original of {self.source_id}"


class Dataset(models.Model):
    source = models.ForeignKey(Source, on_delete=models.CASCADE, related_name="datasets")
    row_count = models.PositiveIntegerField()
    # An Outline: the reading and the columns' descriptions.
    outline = models.JSONField()

    def __str__(self) -> str:
        return f"Dataset {self.pk}"


class StoredColumn(models.Model):
    """One column's values. Each has a row, so that a refit loads only what it uses and the rest can be erased."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, related_name="columns")
    name = models.TextField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class ReviewStatus(models.TextChoices):
    UNREVIEWED = "unreviewed"
    APPROVED = "approved"
    FLAGGED = "flagged"
    WITHDRAWN = "withdrawn"


class ReviewAction(models.TextChoices):
    APPROVED = "approved"
    FLAGGED = "flagged"
    WITHDRAWN = "withdrawn"
    RESTORED = "restored"


class Analysis(models.Model):
    """The light row that lists read. Only its title and review status ever change."""

    id = models.CharField(primary_key=True, max_length=24, default=new_id, editable=False)
    source = models.ForeignKey(Source, on_delete=models.CASCADE, related_name="analyses", db_index=False)
    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, related_name="analyses")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    created_at = models.DateTimeField("date", auto_now_add=True, db_index=True)
    used_columns = models.JSONField()
    equation = models.CharField(max_length=300)
    SEARCHED = ("title", "equation")
    search_text = SearchText(default="", editable=False)
    # Its options in words, for the owner's list. Null where they have to be worked out from the result.
    choices = models.JSONField(null=True)
    n = models.PositiveIntegerField()
    r_squared = models.FloatField("R²", null=True)
    cross_check_agrees = models.BooleanField()
    warning_count = models.PositiveSmallIntegerField()
    review_status = models.CharField(max_length=10, choices=ReviewStatus, default=ReviewStatus.UNREVIEWED)

    class Meta:
        verbose_name_plural = "analyses"
        permissions = [("review_analysis", "Can approve, flag, withdraw and restore analyses")]
        indexes = [
            models.Index(fields=["source", "created_at", "id"], name="analyses_of_a_source"),
            models.Index(fields=["review_status", "created_at"], name="analyses_by_status"),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("analysis", args=[self.pk])


class Result(models.Model):
    analysis = models.OneToOneField(Analysis, primary_key=True, on_delete=models.CASCADE)
    format_version = models.PositiveSmallIntegerField()
    fit = models.BinaryField()
    # OwnerDetails: what only the owner may see.
    owner_details = models.JSONField()

    def __str__(self) -> str:
        return f"Result of {self.analysis_id}"


class OwnerKey(models.Model):
    """The hash of a browser's cookie or of an edit token; either makes its holder the owner."""

    analysis = models.ForeignKey(Analysis, on_delete=models.CASCADE, related_name="keys")
    digest = models.CharField(max_length=64)
    # An edit link, or a key that came through one. These can be revoked; the key of whoever sent the data cannot.
    invited = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "analysis"], name="one_key_an_analysis")]

    def __str__(self) -> str:
        return f"Key to {self.analysis_id}"


class Tombstone(models.Model):
    """All that is kept of a deleted analysis, so that its link can say what happened."""

    id = models.CharField(primary_key=True, max_length=24)
    deleted_at = models.DateTimeField("deleted (UTC)", default=timezone.now)
    # Empty unless it was deleted in the admin.
    deleted_by = models.CharField(max_length=150, blank=True)
    note = models.TextField(blank=True)

    class Meta:
        verbose_name = "deletion"

    def __str__(self) -> str:
        return self.pk


class Review(models.Model):
    analysis = models.ForeignKey(Analysis, on_delete=models.CASCADE, related_name="reviews")
    action = models.CharField(max_length=10, choices=ReviewAction)
    note = models.TextField(blank=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL)
    reviewer_name = models.CharField(max_length=150)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.action} by {self.reviewer_name}"


class Batch(models.Model):
    """A saved list of unknowns measured against a calibration. It has a link of its own."""

    id = models.CharField(primary_key=True, max_length=24, default=new_id, editable=False)
    analysis = models.ForeignKey(Analysis, on_delete=models.CASCADE, related_name="batches")
    name = models.CharField(max_length=MAX_TITLE_LENGTH)
    unknowns = models.JSONField()
    # The limit and level that it is judged by, its analyst and date, and its place in any run.
    details = models.JSONField(default=dict)
    # Shared by the batches of one run, which has one for each analyte.
    run = models.CharField(max_length=24, blank=True, default="")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
