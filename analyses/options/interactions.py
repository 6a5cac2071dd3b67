"""An interaction as a request writes it: two or three predictors, joined by colons."""

from itertools import combinations, pairwise

from analyses.model.expressions.parsing import MAX_LENGTH, tree_over
from analyses.model.expressions.tree import Tree
from analyses.model.spec import MAX_WAYS
from analyses.options.declaration import Columns
from analyses.text.notices import Refusal
from analyses.text.wording import shortened

_MOST_COLONS = 8  # A name may hold some of its own, and every way of cutting at them is tried.


def interaction(text: str, name: str, columns: Columns) -> tuple[Tree, ...]:
    """The members, by the one way of cutting the text at its colons that leaves only predictors."""
    if len(text) > MAX_WAYS * MAX_LENGTH:
        raise Refusal("bad_option", f"An interaction can have {MAX_WAYS * MAX_LENGTH:,} characters.", field=name)
    colons = _colons_outside_backticks(text)
    readings, refusal = [], None
    for ways in range(2, MAX_WAYS + 1) if len(colons) <= _MOST_COLONS else ():
        for cuts in combinations(colons, ways - 1):
            pieces = [text[start + 1 : end] for start, end in pairwise((-1, *cuts, len(text)))]
            try:
                readings.append(tuple(tree_over(columns, piece, name) for piece in pieces))
            except Refusal as unread:
                refusal = unread if len(cuts) == len(colons) else refusal
    if len(readings) == 1:
        return readings[0]
    if readings:
        message = f"“{shortened(text)}” can be read in more than one way. Put each name in `backticks`."
        raise Refusal("bad_option", message, field=name)
    message = f"Write an interaction as two or three predictors joined by colons, not “{shortened(text)}”."
    raise refusal or Refusal("bad_option", message, field=name)


def _colons_outside_backticks(text: str) -> list[int]:
    places, is_quoted = [], False
    for place, character in enumerate(text):
        if character == "`":
            is_quoted = not is_quoted
        elif character == ":" and not is_quoted:
            places.append(place)
    return places
