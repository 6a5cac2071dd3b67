"""Static files: ours, their bundles, and the few that come from installed packages."""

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
# Each is our files of these names, joined in order. On a phone, every request delays the first chart.
BUNDLES = {
    "css/main.css": "base pages charts derivation",
    "css/features.css": "curves grid worksheet homework calibration comparing using help",
    "js/main.js": "morph navigation app charts copy drafts cells grid calibration worksheet homework",
}
UNUSED = [".*", "*.map", "*-4.js", "*-4.min.js", "i18n"]


class SuppliedFinder(finders.BaseFinder):
    """Finds what is not in `static/`: scripts and fonts from installed packages, and the bundles."""

    def find(self, path: str, find_all: bool = False) -> Any:  # type: ignore[override]
        found = [str(locate()) for address, locate in _supplied_files().items() if address == Path(path)]
        return found[0] if found and not find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, FileSystemStorage]]:
        for address, locate in _supplied_files().items():
            storage = FileSystemStorage(locate().parent)
            storage.prefix = address.parent.name  # type: ignore[attr-defined]
            yield address.name, storage


def _supplied_files() -> dict[Path, Callable[[], Path]]:
    """For each static address, how to get its file. A font or a bundle is made only when it is asked for."""
    whole = {Path("vendor", name): partial(_installed, *place, name) for name, place in VENDOR_FILES.items()}
    cut = {Path("fonts", f"{name}.woff2"): partial(_cut, name) for name in CUT_FONTS}
    return whole | cut | {Path(address): partial(_joined, address) for address in BUNDLES}


def _cut(name: str) -> Path:
    package, folder, ranges = CUT_FONTS[name]
    whole = _installed(package, folder, f"{name}.ttf")
    return _made(f"fonts/{name}.woff2", whole.read_bytes() + ranges.encode(), partial(cut_font, whole, ranges))


def _joined(address: str) -> Path:
    parts = (Path(address).with_stem(name) for name in BUNDLES[address].split())
    content = b"\n".join((settings.SHOWFIT_STATIC_DIR / part).read_bytes() for part in parts)
    return _made(address, content, lambda file: file.write_bytes(content))


def _made(address: str, source: bytes, write: Callable[[Path], object]) -> Path:
    """The file that `write` makes, written only if the data folder has none from this source yet."""
    folder, name = Path(address).parts
    made = settings.SHOWFIT_TEMP_DIR / folder / hashlib.sha256(source).hexdigest()[:16] / name
    if not made.exists():
        made.parent.mkdir(parents=True, exist_ok=True)
        unfinished = made.with_suffix(f".{uuid4().hex}")
        write(unfinished)
        unfinished.replace(made)
    return made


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
