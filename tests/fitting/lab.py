"""Measurements with uncertainties. Pearson's points (1901) have York's weights (1966)."""

PENDULUM = {"L": [0.2, 0.4, 0.6, 0.8, 1], "T": [0.90, 1.27, 1.55, 1.80, 2.01]}
BARS = {"x": [1, 2, 3, 4, 5], "y": [2.1, 3.9, 6.2, 7.7, 11.5], "s": [0.1, 0.1, 0.2, 0.4, 1.5]}
PEARSON = {
    "x": [0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4],
    "y": [5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5],
    "sx": [weight**-0.5 for weight in (1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1)],
    "sy": [weight**-0.5 for weight in (1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500)],
}


def as_csv(columns):
    return "".join(",".join(map(str, row)) + "\n" for row in [columns, *zip(*columns.values(), strict=True)])
