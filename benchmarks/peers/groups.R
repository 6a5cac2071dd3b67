# Prints the median seconds of three warm runs: y on x in each group, with its influence, and the test of equal slopes.
data.table::setDTthreads(0)

analyse <- function(path) {
  data <- data.table::fread(path, stringsAsFactors = TRUE)
  fits <- lapply(split(data, by = "group"), function(rows) {
    model <- lm(y ~ x, rows)
    list(summary(model), confint(model), cooks.distance(model), hatvalues(model), sort(rstandard(model)))
  })
  list(fits, anova(lm(y ~ x * group, data)))
}

seconds <- replicate(4, system.time(analyse(commandArgs(TRUE)[1]))[["elapsed"]])
cat(median(seconds[-1]), "\n")
