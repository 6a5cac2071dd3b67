"""`make bench` runs the comparisons with peers; `make bench ARGS=features` names the parts to run."""

import sys
import tempfile
from pathlib import Path

from benchmarks import against_r, against_release, features, in_browser

PARTS = {
    "browser": in_browser.beside_shiny,
    "phone": in_browser.on_a_phone,
    "whole": in_browser.beside_the_release,
    "r": against_r.run,
    "release": against_release.run,
    "features": features.run,
}

with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:] or ["browser", "phone", "whole", "r"]:
        PARTS[name](Path(folder))
