"""The fonts of installed packages, cut down to the characters that nearly every page needs.

The style sheet names the whole text fonts too, for names in other alphabets.
"""

from pathlib import Path

# Latin-1, the Greek of statistics, and the usual signs.
TEXT_RANGES = (
    "U+20-7E, U+A0-FF, U+177, U+2B2, U+302, U+304, U+394, U+3A3, U+3B1-3B5, U+3BC, U+3C0, U+3C3, U+3C7, U+1D40, "
    "U+2009-2026, U+202F-2033, U+2044, U+2070-2089, U+20AC, U+2192, U+2212, U+221A, U+221E, U+2248, U+2260-2265, U+2713"
)
# Formulas hold only our own symbols. A browser draws a lone letter from the block of mathematical italics.
MATHS_RANGES = (
    "U+20-7E, U+A0, U+AF-B7, U+D7, U+F7, U+2C6-2C9, U+302-305, U+391-3C9, U+2009-2026, U+202F-2033, U+203E, "
    "U+2061-2064, U+210E, U+2192, U+2202, U+2211-221E, U+2248, U+2260-2265, U+22C5, U+22EE-22F1, U+1D434-1D467, "
    "U+1D6FC-1D715"
)


def cut_font(whole: Path, ranges: str, destination: Path) -> None:
    from fontTools import subset  # Slow to import, and needed only when the static files are rebuilt.

    options = subset.Options(flavor="woff2", hinting=False)
    options.layout_features += ["tnum", "lnum", "ssty", "flac", "dtls"]
    options.drop_tables += ["FFTM"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(ranges))
    with subset.load_font(whole, options) as font:
        subsetter.subset(font)
        subset.save_font(font, destination, options)
