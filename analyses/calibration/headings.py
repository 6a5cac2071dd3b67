"""What the heading of a column says that it holds."""

import re
from collections.abc import Callable, Sequence

from analyses.tables.headings import name_and_unit, unit_in, without_unit
from analyses.tables.units import unit_key

_FROM_A_BRACKET = re.compile(r"(?<=\S)\s*[(\[].*")
_REPEAT = "r|rep|replicate|repeat|trial|run|inj|injection|read|reading|measurement"
# Alone in brackets, after them, or after a word for a repeat. The 28 of (PCB 28) is part of a name.
_COUNT = re.compile(rf"(?i)(?:\b(?:{_REPEAT})|[][()])[\s#_.]*(\d\d?)(?:st|nd|rd|th)?[])]?$")
_SAYS_NOTHING = re.compile(
    f"{_REPEAT}|signal|resp|response|value|y|intensity|counts|rfu|rlu|cps|au|peak|at|nm"
    "|mean|avg|average|measured|sample|unknown|column"
)
_ABSORBANCE = re.compile(r"\b(od|optical density|extin[ck]tion|absorption)(?![a-z])|^a(?= ?\d|$)")


def folded(heading: str) -> str:
    """In lower case, with single spaces between its words and without a unit in brackets."""
    return _words(_FROM_A_BRACKET.sub("", heading))


def stem(heading: str) -> str:
    """What replicates' headings share: all but a last number or letter."""
    return re.sub(r"[\s#]*(?<!\d)(?:\d\d?|\s[a-z])$", "", folded(heading))


def qualifier(heading: str) -> str:
    """The unit or whatever else is in brackets, such as a wavelength, less any count of a replicate."""
    rest = _COUNT.sub("", _bracketed(heading)) or unit_in(heading) or ""
    rest = re.sub(r"[()\[\]]|(?<=\d) ?nm\b", " ", rest).strip(" ,")
    return unit_key(rest) if name_and_unit(f"signal ({rest})") else _words(rest).replace(" ", "")


def quantity(heading: str) -> tuple[str, str]:
    """The stem and the qualifier. A stem of one letter keeps its case, since T and t are different symbols."""
    word = stem(heading)
    return word.upper() if len(word) == 1 and heading.lstrip()[0].isupper() else word, qualifier(heading)


def are_replicates(headings: Sequence[str]) -> bool:
    """Whether the headings name one quantity and count from the start, as Cu63 and Cu65 do not."""
    marks = set(map(_mark, headings))
    return len(set(map(quantity, headings))) == 1 and (len(marks) == 1 or bool(marks & {"", "1", "a"}))


def may_be_same_signal(heading: str, y: str) -> bool:
    """Whether the heading says nothing that y does not: Abs may be A595, but Area% is not Peak Area."""
    (words, numbers), (y_words, y_numbers) = map(_telling_parts, (heading, y))
    if numbers and y_numbers and numbers != y_numbers:
        return False
    if not (words and y_words):
        return True
    is_as_relative = all((word in words) == (word in y_words) for word in ("%", "ratio"))
    return is_as_relative and all(any(_are_one_word(word, other) for other in y_words) for word in words)


def _are_one_word(first: str, second: str) -> bool:
    """Whether they are the same, or one is short for the other."""
    short, long = sorted((first, second), key=len)
    return short == long or (len(short) > 2 and long.startswith(short))


def _telling_parts(heading: str) -> tuple[list[str], list[str]]:
    """The words that say what was measured, and any numbers, such as a wavelength."""
    name = without_unit(heading) + ("%" if unit_in(heading) == "%" else "")
    words = re.findall(r"[^\W\d]+|%", _ABSORBANCE.sub("absorbance", folded(name)))
    numbers = re.findall(r"\d+", name.removesuffix(_bracketed(name))) + re.findall(r"\d{3}", _bracketed(heading))
    return [word for word in words if not _SAYS_NOTHING.fullmatch(word)], numbers


def _mark(heading: str) -> str:
    """The number or letter that tells a replicate from the others."""
    count = _COUNT.search(_bracketed(heading))
    return (count[1] if count else folded(heading).removeprefix(stem(heading))).lstrip(" #0")


def _bracketed(heading: str) -> str:
    return "".join(_FROM_A_BRACKET.findall(heading))


def _words(text: str) -> str:
    return " ".join(re.sub(r"[_.:-]", " ", text.casefold()).split())


def saying(pattern: str) -> Callable[[str], bool]:
    """A test of a folded heading."""
    compiled = re.compile(pattern)
    return lambda heading: bool(compiled.search(folded(heading)))


_SIGNAL = r"signal|abs|absorbance|extinktion|(peak )?(area|height)|resp|response|reading|intensity|counts?|od|au?|y"
names_samples = saying(r"^((sample|specimen|probe|unknown)s? ?(name|id|text|label|no|#)?|name|id|label)$")
names_places = saying(r"\b(name|sample|id|label|unknown|probe|well|vial|tube)\b|^no\b|^#$")
names_dilutions = saying(r"^(sample )?(dil|dilution|dilutions|verd|verdünnungs?)? ?(fa[ck]tor|fold)?(?<=.)$|^d ?f$")
may_scale_results = saying(r"\bdil|verd|fa[ck]tor|multipl|^(d ?f|f ?d|v ?f)$")
names_counter = saying(r"^(rep|replicate|injection|inj|run|index|row)( no| #)?$")
names_signals = saying(rf"^({_SIGNAL}|value)$")
mentions_signal = saying(rf"\b({_SIGNAL})(\b|\d)")
ends_in_signal = saying(
    rf"\b({_SIGNAL}|{_REPEAT}|value|current|voltage|fluor\w*|lumin\w*|rfu|rlu|cps) ?(\d{{3}} ?(nm)?)?$"
)


def is_known(heading: str) -> bool:
    tests = (names_places, may_scale_results, names_counter, names_signals, mentions_signal)
    return any(test(heading) or test(stem(heading)) for test in tests)
