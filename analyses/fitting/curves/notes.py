"""What the reader of a fitted curve should know."""

from collections.abc import Iterator, Sequence

from analyses.fitting.curves.named import poorly_determined
from analyses.fitting.data import ModelData
from analyses.fitting.result import ModelRow, Term
from analyses.text.notices import Note
from analyses.text.wording import listed, shortened

_PLACES = ("Km", "EC50", "midpoint", "centre")  # parameters that are a value of x


def curve_notes(data: ModelData, terms: Sequence[Term], model: ModelRow) -> Iterator[Note]:
    spec = data.spec
    if model.r_squared is not None and model.r_squared < 0:
        message = "This curve misses the rows by more than a flat line through their mean does, so R² is below 0."
        yield Note("worse_than_flat", message, warning=True)
    if not spec.curve:
        return
    estimates, errors = [term.estimate for term in terms], [term.std_error or 0 for term in terms]
    if loose := poorly_determined(spec.curve, estimates, errors, model.df_residual):
        yield Note(
            "poorly_determined",
            f"These rows say little about {listed(loose)}: 0 is within the 95% interval. The curve may still predict "
            "well among the rows, but do not quote its parameters. Rows over a wider range would fix them.",
            warning=True,
        )
    x = data.bases[spec.x[0]].floats
    for term in terms:
        is_below = term.estimate < x.min() and term.name != "Km"  # That curve is held at the origin too.
        if term.name in _PLACES and (term.estimate > x.max() or is_below):
            yield Note(
                "beyond_the_data",
                f"{term.name} lies outside the range of {shortened(data.predictors[0].name)} that was measured, so it "
                "rests on the shape of the curve more than on the rows.",
                warning=True,
            )
