# Makes reference.json. From this folder: Rscript reference.R (needs lmtest, car, sandwich and jsonlite).
suppressMessages({library(lmtest); library(car); library(sandwich); library(jsonlite)})
set.seed(4)

n <- 36
d <- data.frame(x = round(runif(n, 1, 20), 2), z = round(rnorm(n, 50, 9), 1), w = round(runif(n, 0.5, 4), 1),
                g = rep(c("a", "b", "c"), n / 3), dose = rep(c(1, 2, 5, 10, 20, 50), each = n / 6))
d$y <- round(20 + 2 * d$x + 0.04 * d$x^2 + 0.3 * d$z + 3 * (d$g == "b") + rnorm(n, 0, 1 + d$x / 5), 2)
d$signal <- round(0.4 + 3 * d$dose - 0.004 * d$dose^2 + rnorm(n, 0, 0.05 * d$dose), 3)

# `bends` are the columns that RESET adds. Weighted tests are run on the whitened model.
diagnose <- function(formula, bends, weights = rep(1, n)) {
  d$weights <- weights
  m <- lm(formula, d, weights = weights)
  X <- model.matrix(m)
  Xw <- X * sqrt(weights)
  yw <- model.response(model.frame(m)) * sqrt(weights)
  white <- lm(yw ~ 0 + Xw)
  terms <- X[, colnames(X) != "(Intercept)", drop = FALSE]
  reset <- anova(white, lm(yw ~ 0 + Xw + I(bends(m) * sqrt(weights))))
  outlier <- outlierTest(m, cutoff = Inf, n.max = 1)
  pair <- function(test) unname(c(test$statistic, test$p.value))
  list(
    linearity = c(reset$F[2], reset$`Pr(>F)`[2]),
    equal_spread = pair(bptest(white, ~terms)),
    normality = pair(shapiro.test(weighted.residuals(m))),
    independence = pair(bgtest(white)),
    influence = unname(c(outlier$rstudent, min(1, outlier$bonf.p, na.rm = TRUE))),
    durbin_watson = unname(dwtest(white)$statistic),
    standardized = unname(rstandard(m)), leverage = unname(hatvalues(m)), cooks_distance = unname(cooks.distance(m)),
    normal_quantiles = unname(qqnorm(rstandard(m), plot.it = FALSE)$x)
  )
}
next_powers <- function(x, degree) function(m) cbind(x^(degree + 1), x^(degree + 2))
several <- function(m) cbind(d$x^2, d$z^2, fitted(m)^2)

lack_of_fit <- function(weights) {
  table <- anova(lm(signal ~ dose, d, weights = weights), lm(signal ~ factor(dose), d, weights = weights))
  list(ss_lack_of_fit = table$`Sum of Sq`[2], ss_pure_error = table$RSS[2], df_lack_of_fit = table$Df[2],
       df_pure_error = table$Res.Df[2], f = table$F[2], p = table$`Pr(>F)`[2])
}

# x from the mean of three signals by car's delta method, with that mean as one more uncertain parameter.
signals <- c(21.3, 22.4, 20.9)
inverse <- function(formula, solution, weight = function(x) 1, to_y = identity, from_x = identity, covariance = vcov) {
  d$weights <- rep_len(weight(d$dose), n)
  m <- lm(formula, d, weights = weights)
  k <- length(coef(m))
  values <- setNames(c(coef(m), mean(to_y(signals))), c(letters[1:k], "y0"))
  estimate <- eval(parse(text = solution), as.list(values))
  V <- matrix(0, k + 1, k + 1)
  V[1:k, 1:k] <- covariance(m)
  V[k + 1, k + 1] <- sigma(m)^2 / (length(signals) * weight(from_x(estimate)))
  reach <- qt(0.95, df.residual(m)) * deltaMethod(values, solution, vcov. = V)$SE
  c(from_x(estimate), sort(from_x(estimate + c(-reach, reach))))
}
line <- "(y0 - a) / b"
root <- "(-b + sqrt(b^2 - 4 * c * (a - y0))) / (2 * c)"
by_square <- lm(signal ~ dose, d, weights = 1 / dose^2)

write_json(list(
  data = as.list(d),
  reset_by_lmtest = unname(resettest(y ~ x, data = d)$statistic),
  checks = list(
    line = diagnose(y ~ x, next_powers(d$x, 1)),
    origin = diagnose(y ~ 0 + x, next_powers(d$x, 1)),
    quadratic = diagnose(y ~ x + I(x^2), next_powers(d$x, 2)),
    logs = diagnose(log(y) ~ log(x), next_powers(log(d$x), 1)),
    reciprocal_weights = diagnose(y ~ x, next_powers(d$x, 1), 1 / d$x^2),
    several = diagnose(y ~ x + z + g, several),
    several_weighted = diagnose(y ~ x + z + g, several, d$w)
  ),
  z_given_the_rest = unname(residuals(lm(z ~ x + g, d, weights = w))),
  lack_of_fit = list(plain = lack_of_fit(rep(1, n)), weighted = lack_of_fit(1 / d$dose^2)),
  signals = signals,
  inverse_at_90_percent = list(
    line = inverse(signal ~ dose, line),
    by_x = inverse(signal ~ dose, line, function(x) 1 / x),
    by_square = inverse(signal ~ dose, line, function(x) 1 / x^2),
    origin = inverse(signal ~ 0 + dose, "y0 / a"),
    quadratic = inverse(signal ~ dose + I(dose^2), root),
    weighted_quadratic = inverse(signal ~ dose + I(dose^2), root, function(x) 1 / x^2),
    logs = inverse(log(signal) ~ log10(dose), line, to_y = log, from_x = function(u) 10^u),
    reciprocals = inverse(I(1 / signal) ~ I(1 / dose), line, to_y = function(y) 1 / y, from_x = function(u) 1 / u),
    robust = inverse(signal ~ dose, line, covariance = vcovHC)
  ),
  by_square = list(
    back_calculated = (d$signal - coef(by_square)[[1]]) / coef(by_square)[[2]],
    detection_limit = 3.3 * sigma(by_square) * min(d$dose) / coef(by_square)[[2]]
  )
), "reference.json", digits = 13, auto_unbox = TRUE, pretty = TRUE)
