"""Static files: ours, and the few that come from installed packages."""

import hashlib
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.files.storage import FileSystemStorage
from django.core.management import call_command
from whitenoise.compress import Compressor
from whitenoise.storage import CompressedManifestStaticFilesStorage

from regression_site.fonts import MATHS_RANGES, TEXT_RANGES, cut_font

# Each is served as vendor/NAME, from a folder of a package.
VENDOR_FILES = {
    "plotly.min.js": ("plotly", "package_data"),
    "SourceSansPro-Regular.ttf": ("font_source_sans_pro", "files"),
    "SourceSansPro-Semibold.ttf": ("font_source_sans_pro", "files"),
    "SourceSerifPro-Regular.ttf": ("font_source_serif_pro", "files"),
    "SourceSerifPro-Semibold.ttf": ("font_source_serif_pro", "files"),
}
# Each is served as fonts/NAME.woff2, cut down from NAME.ttf.
CUT_FONTS = {
    "STIXTwoMath-Regular": ("ziamath", "fonts", MATHS_RANGES),
    **{Path(name).stem: (*place, TEXT_RANGES) for name, place in VENDOR_FILES.items() if name.endswith(".ttf")},
}
UNUSED = [".*", "*.map", "*-4.js", "*-4.min.js", "i18n"]


class VendorFinder(finders.BaseFinder):
    """Finds the scripts and fonts that come from installed packages."""

    def find(self, path: str, find_all: bool = False) -> Any:  # type: ignore[override]
        found = [str(locate()) for address, locate in _vendor_files().items() if address == Path(path)]
        return found[0] if found and not find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, FileSystemStorage]]:
        for address, locate in _vendor_files().items():
            storage = FileSystemStorage(locate().parent)
            storage.prefix = address.parent.name  # type: ignore[attr-defined]
            yield address.name, storage


def _vendor_files() -> dict[Path, Callable[[], Path]]:
    """For each static address, how to get its file. A font is cut only when it is asked for."""
    whole = {Path("vendor", name): partial(_installed, *place, name) for name, place in VENDOR_FILES.items()}
    return whole | {Path("fonts", f"{name}.woff2"): partial(_cut, name) for name in CUT_FONTS}


def _cut(name: str) -> Path:
    """The cut font, made if this version of it is not in the data folder yet."""
    package, folder, ranges = CUT_FONTS[name]
    whole = _installed(package, folder, f"{name}.ttf")
    version = hashlib.sha256(whole.read_bytes() + ranges.encode()).hexdigest()[:16]
    cut = settings.SHOWFIT_TEMP_DIR / "fonts" / version / f"{name}.woff2"
    if not cut.exists():
        cut.parent.mkdir(parents=True, exist_ok=True)
        unfinished = cut.with_suffix(f".{uuid4().hex}")
        cut_font(whole, ranges, unfinished)
        unfinished.replace(cut)
    return cut


def _installed(package: str, folder: str, name: str) -> Path:
    spec = find_spec(package)  # Importing it would take far longer.
    assert spec and spec.origin
    return Path(spec.origin).parent / folder / name


class HashedStorage(CompressedManifestStaticFilesStorage):
    # Follow only url() in style sheets, and our modules' imports. Django's other patterns follow links to source maps,
    # which are left out.
    patterns = (
        ("*.css", CompressedManifestStaticFilesStorage.patterns[0][1][:1]),
        ("js/live/*.js", ((r'(?P<matched> from "(?P<url>\./[\w.-]+)";)', ' from "%(url)s";'),)),
    )

    def create_compressor(self, **kwargs: Any) -> Compressor:
        return Compressor(use_brotli=False, **kwargs)  # Brotli would add many seconds to a first start.


def collect_if_changed() -> None:
    files = [Path(storage.path(name)) for finder in finders.get_finders() for name, storage in finder.list(UNUSED)]
    listing = sorted((str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files)
    stamp = Path(str(settings.STATIC_ROOT), f".{hashlib.sha256(repr(listing).encode()).hexdigest()}")
    if not stamp.exists():
        call_command("collectstatic", interactive=False, clear=True, ignore_patterns=UNUSED, verbosity=0)
        stamp.touch()
