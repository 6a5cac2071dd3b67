# R's lm on the CSV given on standard input, for nist.py. Arguments: the degree, and 1 or 0 for the intercept.
arguments <- as.integer(commandArgs(TRUE))
data <- read.csv(file("stdin"))
terms <- if (arguments[1] > 1) sprintf("I(x^%d)", seq_len(arguments[1])) else names(data)[-1]
model <- lm(reformulate(terms, "y", intercept = arguments[2] == 1), data)
fit <- suppressWarnings(summary(model))
errors <- sqrt(diag(suppressWarnings(vcov(model))))
for (figures in list(coef(model), errors, fit$sigma, fit$r.squared)) cat(sprintf("%.17g", figures), "\n")
