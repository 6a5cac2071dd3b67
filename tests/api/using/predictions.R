# Writes the expected values beside this script: Rscript predictions.R
set.seed(7)
n <- 30
d <- data.frame(a = round(runif(n, 1, 10), 1), g = rep(c("N", "S"), n / 2), w = sample(1:4, n, TRUE))
d$b <- round(2 * d$a + rnorm(n), 1) + 3
d$y <- round(20 + 2 * d$a + d$b + (d$g == "S") * d$a + rnorm(n), 2)
new <- data.frame(a = c(5, 2.5, 14), b = c(13, 21, 30), g = c("S", "N", "S"), w = c(1, 2, 4))
write.csv(d, "data.csv", row.names = FALSE)
write.csv(new, "new.csv", row.names = FALSE)
both <- function(fit, at, w = 1) cbind(
  predict(fit, at, interval = "confidence", level = 0.9),
  predict(fit, at, interval = "prediction", level = 0.9, weights = w)[, -1, drop = FALSE]
)
rows <- function(name, fit, back = identity, w = function(at) 1, own = d, other = new) rbind(
  cbind(name, "new", rownames(other), back(both(fit, other, w(other))), NA, NA),
  cbind(name, "own", rownames(own), back(both(fit, own, w(own))), hatvalues(fit), cooks.distance(fit))
)
group <- function(level) rows("by", lm(y ~ a, d[d$g == level, ]), own = d[d$g == level, ], other = new[new$g == level, ])
out <- rbind(
  rows("two", lm(y ~ a + b, d)),
  rows("crossed", lm(log(y) ~ sqrt(a) * g + I(a / b), d), back = exp),
  rows("weighted", lm(y ~ a + b, d, weights = w), w = function(at) at$w),
  rows("reciprocal", lm(y ~ a + I(a^2), d, weights = 1 / a), w = function(at) 1 / at$a),
  group("N"), group("S")
)
write.table(out, "expected.csv", sep = ",", quote = FALSE, row.names = FALSE, col.names = FALSE)
