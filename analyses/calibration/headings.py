"""What the heading of a column says that it holds."""

import re
from collections.abc import Callable


def folded(heading: str) -> str:
    """In lower case, with single spaces between its words and without a unit in brackets."""
    bare = re.sub(r"(?<=\S)\s*[(\[].*", "", heading)
    return " ".join(re.sub(r"[_.:-]", " ", bare.casefold()).split())


def stem(heading: str) -> str:
    """What replicates' headings share: all but a last number or letter."""
    return re.sub(r"[\s#]*(?<!\d)(?:\d\d?|\s[a-z])$", "", folded(heading))


def saying(pattern: str) -> Callable[[str], bool]:
    """A test of a folded heading."""
    compiled = re.compile(pattern)
    return lambda heading: bool(compiled.search(folded(heading)))


_SIGNAL = r"signal|abs|absorbance|extinktion|(peak )?(area|height)|resp|response|reading|intensity|counts?|od|au?|y"
names_samples = saying(r"^((sample|specimen|probe|unknown)s? ?(name|id|text|label|no|#)?|name|id|label)$")
names_places = saying(r"\b(name|sample|id|label|unknown|probe|well|vial|tube)\b|^no\b|^#$")
names_dilutions = saying(r"^(sample )?(dil|dilution|dilutions|verd|verdünnungs?)? ?(fa[ck]tor|fold)?(?<=.)$|^df$")
may_scale_results = saying(r"\bdil|verd|fa[ck]tor|multipl")
names_counter = saying(r"^(rep|replicate|injection|inj|run|index|row)( no| #)?$")
names_signals = saying(rf"^({_SIGNAL}|value)$")
mentions_signal = saying(rf"\b({_SIGNAL})(\b|\d)")


def is_known(heading: str) -> bool:
    tests = (names_places, may_scale_results, names_counter, names_signals, mentions_signal)
    return any(test(heading) or test(stem(heading)) for test in tests)
