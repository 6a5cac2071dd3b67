"""What the labels on a Stata or SPSS column's codes say: that they are categories, or that one is no answer."""

import re
from collections.abc import Iterator
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.cells.patterns import quoted
from analyses.tables.stored import as_text
from analyses.text.notices import Note, Option

Labels = dict[float, str]

_says_no_answer = re.compile(
    r"(?i)refus|(?:do ?n.?t|not|can ?not|can.t) (?:know|say|choose|remember|recall)|no (?:answer|response|opinion)"
    r"|not (?:applic|asked|answered|ascertained|stated)|inapplic|prefer not|rather not|declined to|^\W*(?:dk|n/?ap?|iap"
    r"|missing|unknown|skipped|ns/nc|nsp)\W*$|wei(?:ß|ss) nicht|keine angabe|verweiger|ne sai[st] pas"
    r"|no sabe|no contesta|não sabe|non sa\b|weet niet"
).search
_is_customary = re.compile(r"-\d+|9*[6-9]|(\d)\1+").fullmatch
_MOST_NOTES = 10


def labelled(codes: pa.Array, labels: Labels) -> pa.Array:
    """Each code as its label, and as itself where it has none, or shares one."""
    shared = len(set(labels.values())) < len(labels)
    encoded = codes.dictionary_encode()
    names = [
        as_text(code) if code not in labels else f"{labels[code]} ({as_text(code)})" if shared else labels[code]
        for code in encoded.dictionary.to_pylist()
    ]
    return pa.array(names, pa.string()).take(encoded.indices)


def notes_on_labels(name: str, codes: pa.Array, labels: Labels, measure: str | None) -> Iterator[Note]:
    used = set(pc.unique(codes.drop_null()).to_pylist())
    no_answers = _no_answers(labels, used)
    for code in sorted(no_answers & used)[:_MOST_NOTES]:
        yield Note(
            "labelled_missing_code",
            f"In {name}, {as_text(code)} is labelled {quoted(labels[code])}. If that is no answer, it should not "
            "count as a value.",
            warning=True,
            options=(Option(f"Treat {as_text(code)} as missing", (("missing", f"{name}={as_text(code)}"),)),),
        )
    answers = used - no_answers
    named = sorted(answers & labels.keys())
    if len(answers) < 2 or not named:
        return
    # The labels may be people's names, so only the owner sees them.
    examples = ", ".join(f"{as_text(code)} is {quoted(labels[code])}" for code in named[:3]) + "."
    as_labels = (("read_as", f"{name}=text"),)
    if len(named) == len(answers) or (measure == "nominal" and 2 * len(named) > len(answers)):
        yield Note(
            "labelled_codes",
            f"{name} holds codes for categories. As numbers, they count as ordered and evenly spaced.",
            warning=len(answers) > 2 and measure not in ("ordinal", "scale"),
            options=(Option(f"Use {name} as categories, by their labels", as_labels),),
            private_detail=examples,
        )
    yield Note(
        "value_labels",
        f"The file has labels for the codes in {name}.",
        options=(Option(f"Name the categories of {name} by their labels", as_labels),),
        private_detail=examples,
    )


def _no_answers(labels: Labels, used: set[float]) -> set[float]:
    """By what a label says or, in any language, by a code such as 9 or −1 that stands apart from the scale."""
    worded = {code for code, label in labels.items() if _says_no_answer(label)}
    # "99 or older" is an answer.
    odd = {code for code, label in labels.items() if _is_customary(as_text(code)) and not re.search(r"\d", label)}
    scale = (used | labels.keys()) - worded
    if not (ordinary := scale - odd):
        return worded
    low, high = min(ordinary), max(ordinary)
    step = min((b - a for a, b in pairwise(sorted(ordinary))), default=1)
    while high + step in scale:
        high += step
    above, below = {code for code in odd if code > high}, {code for code in odd if code < low}
    anchors = labels.keys() - worded - above - below
    # With one other label, such a code is the far end of its scale: 1 "Never" to 9 "Always", or −3 to 3.
    if above and anchors == {low} and min(above) <= 9:
        above.remove(min(above))
    return worded | above | (set() if below and min(below) == -high else below)
