"""What must not change when data is shifted, scaled or reordered. Being exact, it holds to the last digit."""

from decimal import Decimal

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from analyses.text.notices import Refusal
from tests.fitting.helpers import close, estimates, fit_of

quick = settings(derandomize=True, deadline=None, max_examples=40)
decimal = st.integers(-9999, 9999).map(lambda digits: Decimal(digits) / 100)
rows = st.lists(
    st.fixed_dictionaries({"x": decimal, "z": decimal, "y": decimal, "w": st.integers(1, 9)}),
    min_size=6,
    max_size=12,
    unique_by=(lambda row: row["x"], lambda row: row["z"]),
)
shapes = st.sampled_from([{}, {"degree": 2}, {"degree": 4}, {"x": ["z", "x"]}])
models = st.builds(lambda shape, weights: shape | {"weights": weights}, shapes, st.sampled_from([None, "w"]))


def fit_rows(rows, model, **changes):
    columns = {name: [changes.get(name, Decimal)(row[name]) for row in rows] for name in rows[0]}
    try:
        fit = fit_of(columns, **model)
    except Refusal as refusal:
        assume(refusal.code != "collinear")
        raise
    assert fit.cross_check.agrees
    return fit


@quick
@given(rows, models, st.integers(-(10**12), 10**12), st.integers(-(10**12), 10**12))
def test_shifting_changes_only_the_lower_terms(rows, model, across, up):
    fit = fit_rows(rows, model)
    shifted = fit_rows(rows, model, x=lambda x: x + across, y=lambda y: y + up)
    assert (shifted.model, shifted.terms[-1].estimate) == (fit.model, fit.terms[-1].estimate)
    assert shifted.terms[-1].std_error == fit.terms[-1].std_error
    assert shifted.observations.residuals == fit.observations.residuals
    assert shifted.observations.leverage == close(fit.observations.leverage, 1e-9)


@quick
@given(rows, models, st.integers(-30, 30), st.integers(-100, 100), st.integers(-30, 30))
def test_a_change_of_units_scales_the_coefficients_and_no_test(rows, model, of_x, of_y, of_w):
    fit = fit_rows(rows, model)
    scaled = fit_rows(
        rows, model, x=lambda x: x.scaleb(of_x), y=lambda y: y.scaleb(of_y), w=lambda w: Decimal(w).scaleb(of_w)
    )
    assert scaled.terms[-1].estimate == close(fit.terms[-1].estimate * 10.0 ** (of_y - of_x * fit.spec.degree))
    assert (scaled.model.r_squared, scaled.model.p) == (fit.model.r_squared, fit.model.p)
    assert [term.t for term in scaled.terms] == close([term.t for term in fit.terms])


@quick
@given(rows.flatmap(lambda rows: st.tuples(st.just(rows), st.permutations(rows))), models)
def test_the_order_of_rows_changes_nothing(orders, model):
    fit, shuffled = (fit_rows(rows, model) for rows in orders)
    assert (shuffled.terms, shuffled.model) == (fit.terms, fit.model)


@quick
@given(rows)
def test_the_order_of_predictors_changes_only_the_order_of_terms(rows):
    intercept, x, z = estimates(fit_rows(rows, {"x": ["x", "z"]}))
    assert estimates(fit_rows(rows, {"x": ["z", "x"]})) == [intercept, z, x]


@quick
@given(rows, shapes)
def test_a_whole_weight_gives_the_estimates_of_repeating_its_row(rows, shape):
    repeated = [row for row in rows for _ in range(row["w"])]
    assert estimates(fit_rows(rows, shape | {"weights": "w"})) == estimates(fit_rows(repeated, shape))
