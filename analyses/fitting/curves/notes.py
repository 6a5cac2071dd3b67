"""What the reader of a fitted curve should know."""

from collections.abc import Iterator, Sequence

from analyses.fitting.curves.named import beyond_the_data, poorly_determined
from analyses.fitting.data import ModelData
from analyses.fitting.result import ModelRow, Term
from analyses.text.notices import Note
from analyses.text.wording import listed, shortened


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
    for name in beyond_the_data({term.name: term.estimate for term in terms}, data.bases[spec.x[0]].floats):
        yield Note(
            "beyond_the_data",
            f"{name} lies outside the range of {shortened(data.predictors[0].name)} that was measured, so it "
            "rests on the shape of the curve more than on the rows.",
            warning=True,
        )
