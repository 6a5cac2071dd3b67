"""Times the review queue with many analyses: python -m benchmarks.admin_queue [number of analyses]

It fills a temporary SQLite database, and exits with 1 if any list takes half a second or more.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from typing import Any
from unittest import mock

import django
from django.core.management import call_command
from django.test import Client

TARGET_SECONDS = 0.5
QUEUE = "/admin/analyses/analysis/"
NOW = datetime.now(UTC)
WORDS = ("score", "hours", "dose", "absorbance", "height", "mass", "sales", "temperature", "income", "yield")
LISTS = (
    "",
    "attention=needed",
    "attention=disagrees",
    "attention=warnings",
    "review_status__exact=unreviewed",
    "review_status__exact=flagged",
    "fold=latest",
    f"created_at__gte={NOW - timedelta(days=7):%Y-%m-%dT00:00Z}",
    "q=absorbance",
    "q=no+such+words",
    "attention=needed&fold=latest&q=dose",
    "o=4",
    "p=1000",
    "fold=latest&p=500",
)


def fill(count: int) -> None:
    """A year of analyses, three a dataset. The queue reads no data or result, so none is stored."""
    from analyses.models import Analysis, Dataset, Source

    chance = random.Random(0)
    sources = Source.objects.bulk_create(Source(name="data.csv") for _ in range(count // 3 + 1))
    datasets = Dataset.objects.bulk_create(Dataset(source=source, row_count=30, outline={}) for source in sources)

    def analysis(number: int) -> Analysis:
        y, x = chance.sample(WORDS, 2)
        return Analysis(
            source=sources[number // 3],
            dataset=datasets[number // 3],
            title=f"{y} against {x}",
            created_at=NOW - timedelta(days=365) * (1 - number / count),
            used_columns=[x, y],
            equation=f"{y} = {chance.uniform(0, 99):.4g} + {chance.random():.4g} × {x}",
            n=chance.randrange(3, 1000),
            r_squared=chance.random(),
            cross_check_agrees=chance.random() > 0.0001,
            warning_count=chance.random() < 0.2,
            review_status=chance.choices(("unreviewed", "approved", "flagged"), (800, 199, 1))[0],
        )

    with mock.patch.object(Analysis._meta.get_field("created_at"), "auto_now_add", False):
        Analysis.objects.bulk_create(map(analysis, range(count)))


def seconds_for(client: Client, query: str, form: dict[str, Any] | None = None) -> float:
    start = time.perf_counter()
    response = client.post(f"{QUEUE}?{query}", form) if form else client.get(f"{QUEUE}?{query}")
    if response.status_code != (302 if form else 200):
        sys.exit(f"{QUEUE}?{query} answered {response.status_code}")
    return time.perf_counter() - start


def main(count: int) -> bool:
    from django.contrib.auth.models import User

    call_command("migrate", verbosity=0)
    call_command("collectstatic", verbosity=0, interactive=False)
    fill(count)
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("benchmark"), "django.contrib.auth.backends.ModelBackend")
    seconds_for(client, "")
    print(f"{count:,} analyses; each list is the median of 5")
    slowest = 0.0
    for query in LISTS if count >= 100_000 else LISTS[:-2]:
        seconds = statistics.median(seconds_for(client, query) for _ in range(5))
        slowest = max(slowest, seconds)
        print(f"{seconds * 1000:7.0f} ms  ?{query}")
    for action in ("approve", "withdraw", "restore"):
        form = {"action": action, "select_across": 1, "_selected_action": "any", "as_of": NOW.isoformat()}
        print(f"{seconds_for(client, '', form) * 1000:7.0f} ms  {action} all")
    return slowest < TARGET_SECONDS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="showfit-queue-") as folder:
        for name in [name for name in os.environ if name.startswith("SHOWFIT_")]:
            del os.environ[name]  # a real site's database must not be filled
        os.environ |= {"SHOWFIT_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "regression_site.settings"}
        django.setup()
        sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 100_000) else 1)
