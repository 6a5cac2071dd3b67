# Makes r_reference.json, which test_against_r.py reads. Needs the sandwich, lmtest, car and jsonlite packages.
#   Rscript tests/fitting/r_reference.R > tests/fitting/r_reference.json
set.seed(4)
n <- 24
d <- data.frame(
  dose = round(runif(n, 1, 40), 2),
  age = round(rnorm(n, 50, 12)),
  site = rep(c("north", "east", "west"), length.out = n),
  batch = rep(c(2, 10, 1, 1), length.out = n),
  w = round(runif(n, 0.2, 5), 1)
)
d$y <- round(20 + 1.5 * d$dose + 0.3 * d$age + 6 * (d$site == "west") + rnorm(n, 0, 1 + d$dose / 6), 3)
new <- data.frame(dose = 17.5, age = 61, site = "west", batch = 10)

reference <- function(formula, w = NULL, new_weight = 1, robust = FALSE, back = identity, rows = seq_len(n)) {
  environment(formula) <- environment()
  weight <- w[rows]
  model <- lm(formula, d[rows, ], weights = weight)
  s <- summary(model)
  v <- if (robust) sandwich::vcovHC(model, type = "HC3") else vcov(model)
  table <- unclass(lmtest::coeftest(model, v))
  limits <- lmtest::coefci(model, vcov. = v, level = 0.9)
  slopes <- setdiff(names(coef(model)), "(Intercept)")
  f <- car::linearHypothesis(model, diag(length(coef(model)))[names(coef(model)) %in% slopes, , drop = FALSE], vcov. = v)
  if (robust) {
    at <- model.matrix(delete.response(terms(model)), new, xlev = model$xlevels)
    mean <- drop(at %*% coef(model))
    variance <- drop(at %*% v %*% t(at)) + c(0, s$sigma^2 / new_weight)
    intervals <- lapply(variance, function(each) mean + c(-1, 1) * qt(0.95, model$df.residual) * sqrt(each))
  } else {
    mean <- predict(model, new)
    intervals <- lapply(c("confidence", "prediction"), function(kind) {
      predict(model, new, interval = kind, level = 0.9, weights = new_weight)[2:3]
    })
  }
  list(
    terms = unname(cbind(table[, , drop = FALSE], limits)),
    model = list(
      r_squared = s$r.squared, adj_r_squared = s$adj.r.squared, residual_sd = s$sigma, df_residual = model$df.residual,
      ss_residual = deviance(model), ss_regression = sum(head(anova(model)[["Sum Sq"]], -1)),
      f = f$F[2], p = f[["Pr(>F)"]][2]
    ),
    prediction = unname(c(back(mean), sort(back(intervals[[1]])), sort(back(intervals[[2]])))),
    residuals = unname(residuals(model)),
    leverage = unname(hatvalues(model))
  )
}

several <- lm(y ~ dose + age + w, d)
cat(jsonlite::toJSON(dataframe = "columns", digits = NA, auto_unbox = TRUE, pretty = TRUE, list(
  version = R.version.string,
  data = d,
  vif = unname(car::vif(several)),
  weighted_vif = unname(car::vif(lm(y ~ dose + age, d, weights = w))),
  standardized = unname(coef(lm(y ~ dose + age + w, data.frame(scale(d[c("y", "dose", "age", "w")]))))[-1]),
  slope_above_1 = with(list(t = (coef(several)[[2]] - 1) / sqrt(vcov(several)[2, 2])), c(t, pt(t, n - 4, lower.tail = FALSE))),
  models = list(
    line = reference(y ~ dose),
    origin = reference(y ~ 0 + dose),
    cubic = reference(y ~ dose + I(dose^2) + I(dose^3)),
    origin_quadratic = reference(y ~ 0 + dose + I(dose^2)),
    several = reference(y ~ dose + site + age),
    baseline = reference(y ~ dose + relevel(factor(site, c("east", "north", "west")), "west")),
    coded_category = reference(y ~ factor(batch) + dose),
    origin_categories = reference(y ~ 0 + dose + site + factor(batch)),
    weight_column = reference(y ~ dose + age, d$w, mean(d$w)),
    weights_1_over_x = reference(y ~ dose, 1 / d$dose, 1 / new$dose),
    weights_1_over_x2 = reference(y ~ dose + I(dose^2), 1 / d$dose^2, 1 / new$dose^2),
    weighted_origin = reference(y ~ 0 + dose, 1 / d$dose, 1 / new$dose),
    ln_ln = reference(log(y) ~ log(dose) + log(age), back = exp),
    log10_sqrt = reference(log10(y) ~ sqrt(dose), back = function(v) 10^v),
    sqrt_log10 = reference(sqrt(y) ~ log10(dose), back = function(v) v^2),
    inverse_inverse = reference(I(1 / y) ~ I(1 / dose), back = function(v) 1 / v),
    weighted_ln_x = reference(y ~ log(dose), 1 / d$dose, 1 / new$dose),
    robust = reference(y ~ dose, robust = TRUE),
    robust_several = reference(y ~ dose + site + age, robust = TRUE),
    robust_weighted = reference(y ~ dose + age, d$w, mean(d$w), robust = TRUE),
    robust_origin_quadratic = reference(y ~ 0 + dose + I(dose^2), robust = TRUE),
    excluded_and_filtered = reference(y ~ dose, rows = setdiff(which(d$age >= 45 & d$site != "east"), c(1, 3)))
  )
)), "\n")
