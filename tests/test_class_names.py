import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_class_name_is_used_twice():
    sources = [path for package in ("analyses", "regression_site") for path in (ROOT / package).rglob("*.py")]
    names = Counter(name for path in sources for name in re.findall(r"^class (\w+)", path.read_text(), re.M))
    del names["Command"], names["Migration"]  # Django finds these by name.
    assert [name for name, uses in names.items() if uses > 1] == []
