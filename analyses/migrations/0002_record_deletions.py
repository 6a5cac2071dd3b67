import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analyses", "0001_initial"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="tombstone",
            options={"verbose_name": "deletion"},
        ),
        migrations.AddField(
            model_name="tombstone",
            name="deleted_at",
            field=models.DateTimeField(default=django.utils.timezone.now, verbose_name="deleted (UTC)"),
        ),
        migrations.AddField(
            model_name="tombstone",
            name="deleted_by",
            field=models.CharField(blank=True, max_length=150),
        ),
        migrations.AddField(
            model_name="tombstone",
            name="note",
            field=models.TextField(blank=True),
        ),
    ]
