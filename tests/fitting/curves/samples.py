"""Data for curves. Puromycin and DNase (run 1) ship with R."""


def csv(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)]) + "\n"


def twice(*values):
    return [value for value in values for _ in range(2)]


X = list(range(1, 11))
DECAYING = [81, 66, 56, 44, 38, 30, 24, 21, 16, 14]
DOSES = twice(0.04882812, 0.1953125, 0.390625, 0.78125, 1.5625, 3.125, 6.25, 12.5)
DENSITIES = [
    0.017,
    0.018,
    0.121,
    0.124,
    0.206,
    0.215,
    0.377,
    0.374,
    0.614,
    0.609,
    1.019,
    1.001,
    1.334,
    1.364,
    1.73,
    1.71,
]
DECAY = csv(x=X, y=DECAYING)
DNASE = csv(x=DOSES, y=DENSITIES)
PUROMYCIN = csv(x=twice(0.02, 0.06, 0.11, 0.22, 0.56, 1.1), y=[76, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200])
# For each named curve: data, and each parameter's estimate and standard error from R 4's nls.
NAMED = {
    "exponential": (DECAY, {"a": (98.77780705, 1.034424038), "k": (-0.1971418299, 0.002952895351)}),
    "power": (DECAY, {"a": (88.20854126, 6.639124792), "b": (-0.5942937166, 0.06735526568)}),
    "plateau": (
        csv(x=X, y=[y + 20 for y in DECAYING]),
        {"c": (19.01967862, 2.355662513), "a": (99.30975189, 1.686463672), "k": (0.192364688, 0.01163149375)},
    ),
    "michaelis_menten": (PUROMYCIN, {"Vmax": (212.68374, 6.947155), "Km": (0.06412128, 0.00828095)}),
    "logistic": (
        csv(x=X, y=[2, 5, 9, 21, 40, 61, 79, 92, 95, 99]),
        {
            "top": (100.4239984, 0.7794268459),
            "k": (0.8886918127, 0.02138547028),
            "midpoint": (5.493372851, 0.03426000516),
        },
    ),
    "logistic4": (
        DNASE,
        {
            "bottom": (-0.007897174754, 0.01719970591),
            "top": (2.377238869, 0.1095163219),
            "EC50": (4.514989798, 0.4608893999),
            "hill": (0.9411068189, 0.05048037769),
        },
    ),
    "gaussian": (
        csv(x=X, y=[1, 4, 14, 36, 58, 61, 40, 17, 5, 2]),
        {
            "height": (62.89234766, 0.427874854),
            "centre": (5.586266384, 0.01177586543),
            "width": (1.499068666, 0.01177795712),
        },
    ),
}
