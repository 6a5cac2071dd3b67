"""Outside data lives beside the checkout and is never copied into it."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
ABSENT = "../shared/data is not beside this checkout"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=ABSENT)
