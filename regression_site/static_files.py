"""Static files: ours, and the few that come from installed packages."""

import hashlib
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.files.storage import FileSystemStorage
from django.core.management import call_command
from whitenoise.compress import Compressor
from whitenoise.storage import CompressedManifestStaticFilesStorage

# Each is served as vendor/NAME, from a folder of a package.
VENDOR_FILES = {
    "plotly.min.js": ("plotly", "package_data"),
    "STIXTwoMath-Regular.ttf": ("ziamath", "fonts"),
    "SourceSansPro-Regular.ttf": ("font_source_sans_pro", "files"),
    "SourceSansPro-Semibold.ttf": ("font_source_sans_pro", "files"),
    "SourceSerifPro-Regular.ttf": ("font_source_serif_pro", "files"),
    "SourceSerifPro-Semibold.ttf": ("font_source_serif_pro", "files"),
}
UNUSED = [".*", "*.map", "*-4.js", "*-4.min.js", "i18n"]


class VendorFinder(finders.BaseFinder):
    def find(self, path: str, find_all: bool = False) -> Any:  # type: ignore[override]
        found = [storage.path(name) for name, storage in self.list(None) if Path(path) == Path("vendor", name)]
        return found[0] if found and not find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, FileSystemStorage]]:
        for name, (package, folder) in VENDOR_FILES.items():
            spec = find_spec(package)  # Importing them would take far longer.
            assert spec and spec.origin
            storage = FileSystemStorage(Path(spec.origin).parent / folder)
            storage.prefix = "vendor"  # type: ignore[attr-defined]
            yield name, storage


class HashedStorage(CompressedManifestStaticFilesStorage):
    # Follow only url() in style sheets. The other patterns follow links to source maps, which are left out.
    patterns = (("*.css", CompressedManifestStaticFilesStorage.patterns[0][1][:1]),)

    def create_compressor(self, **kwargs: Any) -> Compressor:
        return Compressor(use_brotli=False, **kwargs)  # Brotli would add many seconds to a first start.


def collect_if_changed() -> None:
    files = [Path(storage.path(name)) for finder in finders.get_finders() for name, storage in finder.list(UNUSED)]
    listing = sorted((str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files)
    stamp = Path(str(settings.STATIC_ROOT), f".{hashlib.sha256(repr(listing).encode()).hexdigest()}")
    if not stamp.exists():
        call_command("collectstatic", interactive=False, clear=True, ignore_patterns=UNUSED, verbosity=0)
        stamp.touch()
