"""The title and the reason of each step in a curve's derivation."""

EXPLANATIONS = {
    "model": (
        "The model",
        "We suppose that {y} has two parts: a curve in {x}, and a random error. The curve's parameters are unknown. "
        "From here on, their letters stand for our estimates of them.",
    ),
    "sum": (
        "The sum to make small",
        "Each row misses the curve by some amount. Square the misses and add them up: the best parameters are those "
        "that make this sum least. For a straight line a formula gives them. For a curve they are found by steps.",
    ),
    "slopes": (
        "How each parameter moves the curve",
        "These derivatives say how far the curve rises in each row when one parameter is nudged. Near any guess they "
        "turn the curve into a linear model, which least squares can solve.",
    ),
    "steps": (
        "Stepping downhill",
        "Each step regresses the misses on those slopes, and adds the coefficients to the parameters (Gauss–Newton). "
        "A step that would raise the sum is shortened and turned downhill (Levenberg–Marquardt), and "
        "parameters that only scale or shift the curve may be solved for outright. The fit has "
        "converged when the misses have nothing in common with any slope, so that a further step goes nowhere.",
    ),
    "equation": ("The equation", "Put the last step's parameters into the model."),
    "rss": (
        "The residuals and their squares",
        "A residual is a row's {y} less the curve's. Their squares add up to the sum that was made least.",
    ),
    "residual_sd": (
        "The scatter about the curve",
        "Each parameter uses up one row's worth of freedom. What is left measures how far a typical row misses.",
    ),
    "errors": (
        "Standard errors",
        "These are the standard errors of the last step's linear model. They are approximate, as for any curve, and "
        "are good where they are small beside the parameters.",
    ),
    "squares": (
        "R²",
        "This compares the curve's misses with those of a flat line through the mean. It is high for almost any "
        "curve that roughly follows the rows, so judge the shape by the residuals.",
    ),
    "critical": (
        "Intervals for the parameters",
        "A {level} interval reaches t* standard errors to each side of the estimate.",
    ),
    "prediction": (
        "A prediction",
        "Put the value into the equation. The curve's own uncertainty there follows from its slopes, by the delta "
        "method. The bands on the chart are this, worked at every x.",
    ),
}
STARTS = {
    "given": "The search began from the starting values that were given.",
    "named": "The start came from trying many shapes of this curve on the rows, and taking the closest.",
    "drawn": "The start was the best of a few thousand tried on the scales of the data. Another minimum, with a "
    "smaller sum, cannot be ruled out: starting values of your own would test that.",
}
