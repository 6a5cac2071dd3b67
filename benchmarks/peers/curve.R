# A curve by nls, given no starting values: R's self-starting model finds them, as Showfit does.
data.table::setDTthreads(0)
arguments <- commandArgs(TRUE)
formulas <- list(logistic4 = y ~ SSfpl(log(x), A, B, xmid, scal), michaelis_menten = y ~ SSmicmen(x, Vmax, Km))

analyse <- function(path) {
  model <- nls(formulas[[arguments[2]]], data.table::fread(path))
  list(summary(model), confint.default(model), sort(residuals(model, type = "pearson")))
}

seconds <- replicate(4, system.time(analyse(arguments[1]))[["elapsed"]])
cat(median(seconds[-1]), "\n")
