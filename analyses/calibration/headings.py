"""What the heading of a column says that it holds."""

import re
from collections.abc import Callable, Sequence

from analyses.tables.headings import name_and_unit

_FROM_A_BRACKET = re.compile(r"(?<=\S)\s*[(\[].*")
_COUNT = re.compile(r"(?:\b(?:rep|replicate|trial|run|inj|injection|reading)\s*|^|\s)#?\d\d?$")


def folded(heading: str) -> str:
    """In lower case, with single spaces between its words and without a unit in brackets."""
    return _words(_FROM_A_BRACKET.sub("", heading))


def stem(heading: str) -> str:
    """What replicates' headings share: all but a last number or letter."""
    return re.sub(r"[\s#]*(?<!\d)(?:\d\d?|\s[a-z])$", "", folded(heading))


def qualifier(heading: str) -> str:
    """The unit or whatever else is in brackets, such as a wavelength, less any count of a replicate."""
    _, unit = name_and_unit(heading) or (heading, "")
    rest = "".join(_FROM_A_BRACKET.findall(heading)) or unit
    return _COUNT.sub("", _words(re.sub(r"[()\[\]]", " ", rest))).replace(" ", "")


def quantity(heading: str) -> tuple[str, str]:
    """The stem and the qualifier. A stem of one letter keeps its case, since T and t are different symbols."""
    word = stem(heading)
    return word.upper() if len(word) == 1 and heading.lstrip()[0].isupper() else word, qualifier(heading)


def are_replicates(headings: Sequence[str]) -> bool:
    """Whether the headings name one quantity and count from the start, as Cu63 and Cu65 do not."""
    marks = {folded(heading).removeprefix(stem(heading)).lstrip(" #0") for heading in headings}
    return len(set(map(quantity, headings))) == 1 and (len(marks) == 1 or bool(marks & {"", "1", "a"}))


def _words(text: str) -> str:
    return " ".join(re.sub(r"[_.:-]", " ", text.casefold()).split())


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
