import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import analyses.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Analysis",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=analyses.models.new_id, editable=False, max_length=24, primary_key=True, serialize=False
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True, verbose_name="date")),
                ("used_columns", models.JSONField()),
                ("equation", models.CharField(max_length=300)),
                ("n", models.PositiveIntegerField()),
                ("r_squared", models.FloatField(null=True, verbose_name="R²")),
                ("cross_check_agrees", models.BooleanField()),
                ("warning_count", models.PositiveSmallIntegerField()),
                (
                    "review_status",
                    models.CharField(
                        choices=[
                            ("unreviewed", "Unreviewed"),
                            ("approved", "Approved"),
                            ("flagged", "Flagged"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="unreviewed",
                        max_length=10,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "analyses",
                "permissions": [("review_analysis", "Can approve, flag, withdraw and restore analyses")],
            },
        ),
        migrations.CreateModel(
            name="Dataset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("row_count", models.PositiveIntegerField()),
                ("outline", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=analyses.models.new_id, editable=False, max_length=24, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("stored_bytes", models.BigIntegerField(default=0)),
                ("withdrawn", models.BooleanField(default=False)),
                ("draft_digest", models.CharField(blank=True, db_index=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", models.CharField(max_length=24, primary_key=True, serialize=False)),
                ("deleted_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="deleted (UTC)")),
                ("deleted_by", models.CharField(blank=True, max_length=150)),
                ("note", models.TextField(blank=True)),
            ],
            options={
                "verbose_name": "deletion",
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "analysis",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="analyses.analysis",
                    ),
                ),
                ("format_version", models.PositiveSmallIntegerField()),
                ("fit", models.BinaryField()),
                ("owner_details", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=analyses.models.new_id, editable=False, max_length=24, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("unknowns", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "analysis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="analyses.analysis"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="analysis",
            name="dataset",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="analyses", to="analyses.dataset"
            ),
        ),
        migrations.CreateModel(
            name="Original",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="analyses.source",
                    ),
                ),
                ("size", models.BigIntegerField()),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="dataset",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="datasets", to="analyses.source"
            ),
        ),
        migrations.AddField(
            model_name="analysis",
            name="source",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="analyses",
                to="analyses.source",
            ),
        ),
        migrations.CreateModel(
            name="OwnerKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                (
                    "analysis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="analyses.analysis"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("approved", "Approved"),
                            ("flagged", "Flagged"),
                            ("withdrawn", "Withdrawn"),
                            ("restored", "Restored"),
                        ],
                        max_length=10,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("reviewer_name", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "analysis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reviews", to="analyses.analysis"
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredColumn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="columns", to="analyses.dataset"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(fields=["source", "created_at", "id"], name="analyses_of_a_source"),
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(fields=["review_status", "created_at"], name="analyses_by_status"),
        ),
        migrations.AddConstraint(
            model_name="ownerkey",
            constraint=models.UniqueConstraint(fields=("digest", "analysis"), name="one_key_an_analysis"),
        ),
    ]
