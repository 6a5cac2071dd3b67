"""Each step's title, and the reason for it. {x}, {y} and {level} stand for the columns and the confidence level."""

# The heading over each run of steps, by the run's first step.
PARTS = {
    "model": "Finding the equation",
    "rss": "Testing it",
    "squares": "How well it fits",
    "critical": "Intervals",
    "separate": "Comparing the groups",
}

EXPLANATIONS = {
    "model": (
        "The model",
        "We suppose that {y} has two parts: one that follows {x}, and a random error. The true coefficients are "
        "unknown. Least squares estimates them, by making the squared misses add up to as little as possible. "
        "From here on, their letters stand for those estimates.",
    ),
    "data": ("The data", "Each row is one point: {x} across and {y} up. The sign Σ means “add up over the rows”."),
    "raw_sums": (
        "The raw sums",
        "These totals hold everything that the line needs from the rows. Square first and then add: Σx² is not (Σx)².",
    ),
    "means": ("The means", "The best line always passes through the point of the two means, so we find that first."),
    "deviations": (
        "Deviations from the means",
        "Subtract each column's mean from its values. A positive deviation is above average and a negative one is "
        "below. Before any rounding, each column of deviations adds up to 0, which makes a useful check.",
    ),
    "products": (
        "Products of the deviations",
        "A product is positive when {x} and {y} are on the same side of their means, and negative when they are on "
        "opposite sides. So the sum shows which way they move together.",
    ),
    "covariance": (
        "Covariance",
        "The covariance is the average of those products. We divide by n\N{NBSP}−\N{NBSP}1, not n, because "
        "once the mean is known the last deviation is fixed by the others.",
    ),
    "variance": (
        "Variance of x",
        "The variance measures how much {x} moves on its own. Squaring stops the deviations from cancelling.",
    ),
    "spreads": (
        "Standard deviations",
        "A standard deviation is the square root of a variance, which puts the spread back in the column's own units.",
    ),
    "correlation": (
        "Correlation",
        "Dividing by both spreads removes the units and leaves a number from −1 to 1. Its sign is the slope's, and "
        "the nearer it is to either end, the closer the points lie to a straight line.",
    ),
    "slope": (
        "Slope",
        "The slope is how much predicted {y} changes when {x} goes up by 1. To get it, divide how much the two move "
        "together by how much {x} moves alone. Of all slopes, this one leaves the smallest squared misses.",
    ),
    "slope_from_r": (
        "Slope",
        "The slope is how much predicted {y} changes when {x} goes up by 1. Measured in standard deviations, it is "
        "simply r. Multiplying by the ratio of the two standard deviations puts it back in the columns' own units.",
    ),
    "intercept": (
        "Intercept",
        "The line passes through the two means. Start there and follow the slope back to where {x} is 0.",
    ),
    "equation": (
        "The equation",
        "Put the coefficients into the model. The hat marks a fitted value, not an observed one.",
    ),
    "prediction": ("Prediction", "To predict {y}, put the chosen {x} into the equation."),
    "residuals": (
        "Fitted values and residuals",
        "The fitted value is what the equation gives for a row. The residual is what is left over: positive where "
        "the observed {y} is above the fit, and negative where it is below.",
    ),
    "rss": (
        "Residual sum of squares",
        "Squaring the residuals and adding them measures the whole miss. Any other coefficients would give a larger "
        "total, which is why the method is called least squares.",
    ),
    "se": (
        "Standard error of the slope",
        "Another sample would give another slope, and the standard error is the typical size of its miss. "
        "Scatter about the line makes it larger. More rows and a wider spread of {x} make it smaller.",
    ),
    "t": (
        "t and its degrees of freedom",
        "Could the true slope be 0? That is the null hypothesis, and t counts how many standard errors our slope is "
        "from it. Of the n degrees of freedom, the slope and the intercept use up two.",
    ),
    "p": (
        "Two-sided p-value",
        "If the true slope were 0, how often would a sample give a t at least this far from 0, on either side? "
        "That share is p, read from the t distribution by table or computer. A small p, by custom under 0.05, is "
        "evidence against a slope of 0. A large one does not show that the slope is 0.",
    ),
    "squares": (
        "Sums of squares",
        "Without the fit, our best guess of {y} would be the same for every row. The total sum of squares measures "
        "how far that guess misses. It splits into two parts: the regression sum of squares, which the fit accounts "
        "for, and RSS, which it still misses.",
    ),
    "r_squared": (
        "R²",
        "R² is the share of the variation in {y} that the fit accounts for, from 0 for none to 1 for all.",
    ),
    "adjusted": (
        "Adjusted R²",
        "Even a predictor that is pure noise would account for some variation by chance. The adjustment takes off "
        "what chance would give, so it can fall below 0.",
    ),
    "residual_sd": (
        "Residual standard deviation",
        "This is the typical size of a residual. We divide by the degrees of freedom, not n, because the fit was "
        "chosen to be close to these very rows.",
    ),
    "f": (
        "F statistic",
        "F asks whether the terms together account for more than chance would. It divides the variation accounted "
        "for, per term, by the variation left, per degree of freedom. Chance alone tends to give an F near 1. With "
        "one term, F is t² and gives the same p.",
    ),
    "critical": (
        "Critical value of t",
        "The middle {level} of the t distribution lies within this distance of 0. Look it up by the degrees of "
        "freedom. Each {level} interval reaches this many standard errors either side of its estimate.",
    ),
    "slope_interval": (
        "{level} interval for the slope",
        "These are the slopes that are compatible with the data. If the model holds, intervals made this way "
        "contain the true slope in {level} of samples.",
    ),
    "se_intercept": (
        "Standard error of the intercept",
        "The intercept is the line's height where {x} is 0. The further that is from the data, the less sure it is.",
    ),
    "mean_interval": (
        "{level} interval for the mean",
        "This says where the average {y} lies for all rows with the chosen {x}. "
        "It is narrowest where the data pin the fit down best, and widens away from there.",
    ),
    "new_interval": (
        "{level} prediction interval",
        "This says where one new {y} is likely to fall. A single row has its own scatter on top of the doubt "
        "about the fit, so this interval is the wider of the two.",
    ),
    "terms": ("The data", "Each row gives a value of {y} and a value of every term."),
    "normal": (
        "The normal equations",
        "At the best fit, no term can account for any more of what is missed: multiply each miss by that term, "
        "and the products add up to 0. Written out, that is one equation for each coefficient. Its numbers are sums "
        "over the rows, of one term times another.",
    ),
    "solution": (
        "Their solution",
        "Solve them as any simultaneous equations, by eliminating one unknown after another. The same work gives c, "
        "which says how loosely the data pin each coefficient down. The standard errors will need it.",
    ),
    "errors": (
        "Standard errors",
        "Another sample would give other coefficients, and a standard error is the typical size of a coefficient's "
        "miss. It grows with the scatter, and where a term moves together with the others.",
    ),
    "robust": (
        "Robust standard errors",
        "HC3 does not assume an equal spread. It gives each row its own variance: its squared residual, enlarged "
        "according to its leverage. That takes every row, not just the sums, so these figures come from statsmodels.",
    ),
    "tests": (
        "t and two-sided p",
        "t counts how many standard errors a coefficient is from 0. If the true coefficient were 0, with the other "
        "terms kept, p is how often a sample would give a t at least that far out.",
    ),
    "term_intervals": (
        "{level} intervals for the coefficients",
        "If the model holds, an interval made this way contains its true coefficient in {level} of samples.",
    ),
}
