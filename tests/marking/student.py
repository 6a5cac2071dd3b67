"""A student with a pencil and a calculator. Shares no formula or rounding with the code under test."""

import random
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal

from scipy import special

ROUTES = ("deviations", "covariance", "sums", "correlation")


class Stuck(ArithmeticError):
    """Rounding has left a zero to divide by, or a negative number under a root."""


def random_data(chance: random.Random):
    """Homework-sized data: whole or decimal, near zero or as far from it as years, weakly or strongly related."""
    n, places = chance.randint(4, 12), chance.choice([0, 0, 1, 2])
    start, width = chance.choice([(0, 10), (0, 20), (10, 50), (-10, 20), (150, 40), (0, 500), (2005, 18)])
    slope, noise = chance.choice([-1, 1]) * chance.uniform(0.3, 5), chance.choice([0.1, 0.2, 0.4, 0.8])
    height = chance.uniform(-20, 100)
    xs = [round(start + chance.uniform(0, width), places) for _ in range(n)]
    ys = [round(height + slope * (x - start + chance.gauss(0, noise * width)), places) for x in xs]
    return [Decimal(str(x)) for x in xs], [Decimal(str(y)) for y in ys], Decimal(start + width // 2 + 1)


@dataclass
class Student:
    """Rounds every step as it is written down, and goes on from what was written."""

    route: str
    digits: tuple[int, ...]  # each step is rounded to one of these numbers of significant digits
    seed: int
    by_n: bool = False
    slip: tuple[str, str, int] | None = None  # step, kind, row
    places: int | None = None  # decimal places, in place of `digits`
    keeps_raw_sums: bool = False
    written: dict = field(default_factory=dict)
    possible_slips: list = field(default_factory=list)

    def answers(self):
        def text(value):
            return format(value, "f") if value.adjusted() > -8 else str(value)

        return {
            step: [text(cell) for cell in value] if isinstance(value, list) else text(value)
            for step, value in self.written.items()
        }

    def cell(self, step, row):
        value = self.written[step]
        return float(value[row] if isinstance(value, list) else value)

    def work(self, xs, ys, at):
        self._chance = random.Random(self.seed)
        try:
            self._line(xs, ys)
            self._inference(xs, ys, at)
        except ArithmeticError:
            raise Stuck from None
        return self

    def _round(self, step, value, digits):
        if self.keeps_raw_sums and (step in ("xy", "x2", "y2") or step.startswith("sum_")):
            return value
        if self.places and step != "df":
            return value.quantize(Decimal(10) ** -self.places, ROUND_HALF_UP)
        return Context(prec=digits, rounding=ROUND_HALF_UP).plus(Decimal(value).normalize())

    def _write(self, step, value, **slips):
        """`slips` gives what each kind of slip would make of this step."""
        digits = self._chance.choice(self.digits)
        factor = Decimal(
            str(round(self._chance.choice([self._chance.uniform(0.4, 0.8), self._chance.uniform(1.2, 2)]), 3))
        )
        cells = value if isinstance(value, list) else [value]
        if step != "df":
            slips |= {"sign": [-cell for cell in cells], "unknown": [cell * factor for cell in cells]}
        self.possible_slips += [(step, kind, row) for kind in slips for row in range(len(cells))]
        if self.slip and self.slip[0] == step:
            _, kind, row = self.slip
            cells = [
                *cells[:row],
                slips[kind][row] if isinstance(slips[kind], list) else slips[kind],
                *cells[row + 1 :],
            ]
        cells = [self._round(step, cell, digits) for cell in cells]
        self.written[step] = cells if isinstance(value, list) else cells[0]
        return self.written[step]

    def _line(self, xs, ys):
        write, n = self._write, Decimal(len(xs))
        if self.route == "sums":
            xy = write("xy", [x * y for x, y in zip(xs, ys, strict=True)])
            x2, y2 = write("x2", [x * x for x in xs]), write("y2", [y * y for y in ys])
            sx, sy = write("sum_x", sum(xs)), write("sum_y", sum(ys))
            sum_xy = write("sum_xy", sum(xy), square_of_sum=sx * sy)
            sum_x2 = write("sum_x2", sum(x2), square_of_sum=sx * sx)
            sum_y2 = write("sum_y2", sum(y2), square_of_sum=sy * sy)
            mx = write("mean_x", sx / n, wrong_divisor=sx / (n - 1))
            my = write("mean_y", sy / n, wrong_divisor=sy / (n - 1))
            sxy = write("sxy", sum_xy - sx * sy / n)
            sxx = write("sxx", sum_x2 - sx * sx / n, square_of_sum=sum_x2 - sum_x2 / n)
            syy = write("syy", sum_y2 - sy * sy / n)
        else:
            mx = write("mean_x", sum(xs) / n, wrong_divisor=sum(xs) / (n - 1))
            my = write("mean_y", sum(ys) / n, wrong_divisor=sum(ys) / (n - 1))
            dx, dy = write("dev_x", [x - mx for x in xs]), write("dev_y", [y - my for y in ys])
            products = write("products", [a * b for a, b in zip(dx, dy, strict=True)])
            squares_x, squares_y = write("squares_x", [a * a for a in dx]), write("squares_y", [b * b for b in dy])
            sxy, sxx, syy = write("sxy", sum(products)), write("sxx", sum(squares_x)), write("syy", sum(squares_y))
        if min(sxx, syy) <= 0 and not self.slip:
            raise Stuck
        if self.route in ("deviations", "sums"):
            write("r", sxy / (sxx * syy).sqrt(), missing_root=sxy / (sxx * syy), r_for_r_squared=sxy**2 / (sxx * syy))
            slope = write("slope", sxy / sxx, swapped_xy=sxy / syy, inverted=sxx / sxy)
        else:
            divisor, other = (n, n - 1) if self.by_n else (n - 1, n)
            cov = write("covariance", sxy / divisor, wrong_divisor=sxy / other)
            vx = write("variance_x", sxx / divisor, wrong_divisor=sxx / other)
            vy = write("variance_y", syy / divisor, wrong_divisor=syy / other)
            sd_x, sd_y = write("sd_x", vx.sqrt(), missing_root=vx), write("sd_y", vy.sqrt(), missing_root=vy)
            r = write("r", cov / (sd_x * sd_y), inverted=sd_x * sd_y / cov)
            if self.route == "covariance":
                slope = write("slope", cov / vx, swapped_xy=cov / vy, inverted=vx / cov)
            else:
                slope = write("slope", r * sd_y / sd_x, swapped_xy=r * sd_x / sd_y)
        write("intercept", my - slope * mx, swapped_xy=mx - slope * my)

    def _inference(self, xs, ys, at):
        write, n = self._write, Decimal(len(xs))
        a, b, mx, sxy, sxx, syy = map(self.written.get, ("intercept", "slope", "mean_x", "sxy", "sxx", "syy"))
        prediction = write("prediction", a + b * at)
        if self.route == "sums":
            rss = write("ss_residual", syy - b * sxy)
        else:
            fitted = write("fitted", [a + b * x for x in xs])
            residuals = write("residuals", [y - fit for y, fit in zip(ys, fitted, strict=True)])
            rss = write("ss_residual", sum(e * e for e in residuals))
        explained = write("ss_regression", b * sxy)
        df = write("df", n - 2, wrong_df=n - 1)
        s = write("residual_sd", (rss / df).sqrt(), missing_root=rss / df, wrong_df=(rss / (n - 1)).sqrt())
        se = write("se_slope", s / sxx.sqrt(), missing_root=s / sxx)
        t = write("t", b / se, inverted=se / b)
        tail = Decimal(special.stdtr(float(df), -abs(float(t))))
        write("p", 2 * tail, one_tailed=tail)
        r2 = write("r_squared", explained / syy, r_for_r_squared=abs(explained / syy).sqrt())
        write("adj_r_squared", 1 - (1 - r2) * (n - 1) / df)
        write("f", explained / (rss / df), wrong_df=explained / (rss / (n - 1)))
        one_tail, two_tails = (Decimal(special.stdtrit(float(df), level)) for level in (0.95, 0.975))
        critical = write("t_critical", two_tails, one_tailed=one_tail)
        write("slope_ci_low", b - critical * se)
        write("slope_ci_high", b + critical * se)
        for_mean, for_one = (critical * s * (extra + 1 / n + (at - mx) ** 2 / sxx).sqrt() for extra in (0, 1))
        write("ci_low", prediction - for_mean)
        write("pi_high", prediction + for_one, wrong_interval=prediction + for_mean)
