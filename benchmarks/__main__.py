"""`make bench` runs the comparisons with peers; `make bench ARGS=features` names the parts to run."""

import sys
import tempfile
from pathlib import Path

from benchmarks import against_r, features, in_browser

PARTS = {"browser": in_browser.run, "r": against_r.run, "features": features.run}

with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:] or ["browser", "r"]:
        PARTS[name](Path(folder))
