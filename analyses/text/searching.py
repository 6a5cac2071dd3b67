"""Text as a search compares it."""

import unicodedata

# Letters whose stroke Unicode does not take apart, and the marks that keyboards and typesetters disagree on.
_PLAINER = str.maketrans("øłđħıŧ−‐‒–—―‘’“”", "oldhit------''\"\"") | str.maketrans({"æ": "ae", "œ": "oe"})
# Other scripts' marks are vowels or change the letter, so they count.
_ACCENTS = dict.fromkeys([*range(0x300, 0x370), *range(0x591, 0x5C8), *range(0x64B, 0x656), 0])


def folded(text: str) -> str:
    """Without case, accents or the kind of minus. Stored text is folded once, so a change here needs a migration."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_ACCENTS)
    # An equation has a space after its minus, which nobody types before a slope.
    return unicodedata.normalize("NFC", letters).translate(_PLAINER).replace("- ", "-")
