"""The formulas that compare two models of the same rows. Names end in 1 for the first model, and 2 for the second."""

from analyses.by_hand.expressions import Constant, Expression, Ref

_extra, _total = Ref("extra"), Ref("ss_total")

CHANGE: dict[str, Expression] = {
    "extra": Ref("rss_1") - Ref("rss_2"),
    "delta_r_squared": _extra / _total,
    "df_1": Ref("n") - Ref("k_1"),
    "df_2": Ref("n") - Ref("k_2"),
    "df_test": Ref("df_1") - Ref("df_2"),
    "f": (_extra / Ref("df_test")) / (Ref("rss_2") / Ref("df_2")),
}


def criteria_formulas(suffix: str = "") -> dict[str, Expression]:
    """AIC and BIC, from −2 × the log-likelihood. As in R, the scatter counts as one more parameter."""
    deviance, parameters = Ref(f"deviance{suffix}"), Ref(f"k{suffix}") + 1
    return {f"aic{suffix}": deviance + Constant(2) * parameters, f"bic{suffix}": deviance + parameters * Ref("log_n")}
