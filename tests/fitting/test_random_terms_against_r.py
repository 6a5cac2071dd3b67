"""Random models with expressions and interactions, asked for through the API, beside R's `lm`."""

import json
import random
import re
import shutil
import subprocess
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from tests.web.site import create

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.skipif(not shutil.which("Rscript"), reason="R's `lm` needs Rscript on PATH"),
]
MODELS = 40
# As Showfit takes it, and as R does. Each keeps values above 0, so they can be nested.
SHAPES = [
    ("{a}", "{a}"),
    ("({a})^2", "({a})^2"),
    ("ln(1 + {a})", "log(1 + {a})"),
    ("log10(2 + {a})", "log10(2 + {a})"),
    ("sqrt({a})", "sqrt({a})"),
    ("1/({a} + 2.5)", "1/({a} + 2.5)"),
    ("exp(-({a})/9)", "exp(-({a})/9)"),
    ("({a})/({b})", "({a})/({b})"),
    ("({a})*({b})", "({a})*({b})"),
    ("mean({a}, {b}, 3)", "(({a}) + ({b}) + 3)/3"),
    ("abs({a} - 4.123) + 1", "abs({a} - 4.123) + 1"),
    ("2 + sin(pi*({a})/7)*cos({b})", "2 + sin(pi*({a})/7)*cos({b})"),
    ("tan(atan({a})/2)", "tan(atan({a})/2)"),
]
# Each line has a formula, whether its errors are robust, and pairs of rows between which a simple slope runs.
REFERENCE = r"""
data <- read.csv("data.csv", stringsAsFactors = TRUE)
for (line in readLines("models.txt")) {
  asked <- eval(str2lang(line))
  fit <- do.call(lm, list(terms(asked$formula, keep.order = TRUE), data, weights = asked$weights))
  covariance <- if (asked$robust) sandwich::vcovHC(fit, "HC3") else vcov(fit)
  figures <- c(coef(fit), sqrt(diag(covariance)), summary(fit)$r.squared, sigma(fit))
  for (pair in asked$pairs) {
    rows <- model.matrix(delete.response(terms(fit)), pair$rows, xlev = fit$xlevels)
    gap <- (rows[2, ] - rows[1, ]) / if (is.null(pair$per)) 1 else diff(eval(pair$per, pair$rows))
    figures <- c(figures, gap %*% coef(fit), sqrt(gap %*% covariance %*% gap))
  }
  cat("[", toString(sprintf("%.17g", figures)), "]\n")
}
"""


def made_up_data():
    draw = np.random.default_rng(13)
    data = pd.DataFrame({name: draw.uniform(1, 9, 160).round(2) for name in "abcdew"})
    data["g"], data["h"] = draw.choice(list("pqr"), 160), draw.choice(list("uv"), 160)
    data["y"] = (data.a * data.b * (1 + (data.g == "q")) + data.c + draw.uniform(1, 30, 160)).round(3)
    return data


def expression(draw, name, others):
    typed = in_r = name
    for _ in range(draw.randint(0, 2)):
        shape, other = draw.choice(SHAPES), draw.choice(others)
        typed, in_r = shape[0].format(a=typed, b=other), shape[1].format(a=in_r, b=other)
    return typed, in_r if in_r == name else f"I({in_r})"


def model(seed):
    """The request's fields, and R's formula with its terms in the same order."""
    draw = random.Random(seed)
    x = [expression(draw, name, [name, "d"]) for name in draw.sample("abc", draw.randint(1, 3))]
    x += [(name, name) for name in draw.sample("gh", draw.randint(len(x) == 1, 2))]
    draw.shuffle(x)
    crossed = sorted(draw.sample(x, draw.randint(2, min(3, len(x)))), key=x.index)
    interactions = [members for ways in (2, 3) for members in combinations(crossed, ways)]
    y, intercept = expression(draw, "y", ["e"]), draw.random() < 0.85
    fields = {
        "y": y[0],
        "x": [typed for typed, _ in x],
        "interact": [":".join(typed for typed, _ in members) for members in interactions],
        "intercept": str(intercept),
        "robust": str(draw.random() < 0.3),
        "weights": draw.choice(["", "", "w", "1/w^2"]),
    }
    terms = [":".join(in_r for _, in_r in members) for members in [*zip(x), *interactions]]
    return fields, f"{y[1]} ~ {int(intercept)} + {' + '.join(terms)}"


def pairs_of_rows(answer):
    """The simple slopes that are at values of plain columns, each with R's words for two rows that give it."""
    for slope in answer["simple_slopes"]:
        own = sorted(set(re.findall(r"\b[abcdgh]\b", slope["of"])))
        if len(own) == 1 and set(slope["where"]) <= set("abcdgh"):
            row = dict.fromkeys("abcd", 2) | {"g": "p", "h": "u"} | slope["where"]
            row = {name: [value, value] for name, value in row.items()} | {own[0]: slope["between"] or [2, 3]}
            columns = ", ".join(f"{name} = c({json.dumps(values)[1:-1]})" for name, values in row.items())
            per = "NULL" if slope["between"] else f"quote({slope['of'].replace('mean(', 'across(')})"
            yield slope, f"list(rows = data.frame({columns}), per = {per})"


def test_random_models_and_their_simple_slopes_agree_with_r(client, tmp_path):
    text = made_up_data().to_csv(index=False)
    lines, ours = [], []
    for seed in range(MODELS):
        fields, formula = model(seed)
        answer = create(client, text=text, **fields)
        assert answer["cross_check"]["agrees"] and answer["simple_slopes"], formula
        pairs = list(pairs_of_rows(answer))
        figures = [term[name] for name in ("estimate", "std_error") for term in answer["terms"]]
        figures += [answer["model"]["r_squared"], answer["model"]["residual_sd"]]
        ours.append([*figures, *(slope[name] for slope, _ in pairs for name in ("estimate", "std_error"))])
        weights = f"with(data, {fields['weights'] or 'NULL'})"
        settings = f"weights = {weights}, robust = {fields['robust'].upper()}"
        lines.append(f"list(formula = {formula}, {settings}, pairs = list({', '.join(r for _, r in pairs)}))")
    (tmp_path / "data.csv").write_text(text)
    (tmp_path / "models.txt").write_text("\n".join(lines) + "\n")
    (tmp_path / "reference.R").write_text(f"ln <- log; across <- function(a, b, c) (a + b + c) / 3\n{REFERENCE}")
    ran = subprocess.run(["Rscript", "reference.R"], cwd=tmp_path, capture_output=True, text=True, check=True)
    for line, figures, expected in zip(lines, ours, ran.stdout.splitlines(), strict=True):
        allowed = 1e-6 if "robust = TRUE" in line else 1e-8  # sandwich loses digits in the normal matrix.
        assert figures == pytest.approx(json.loads(expected), rel=allowed, abs=0), line
    assert sum(line.count("data.frame") for line in lines) > 100
