# Prints the median seconds of three warm runs of what Showfit computes for y on every other column.
data.table::setDTthreads(0)

analyse <- function(path) {
  data <- data.table::fread(path)
  model <- lm(y ~ ., data)
  residuals <- rstandard(model)
  list(
    summary(model), confint(model), anova(model), car::vif(model), cooks.distance(model), hatvalues(model),
    sort(residuals), shapiro.test(residuals[1:5000]), lmtest::bptest(model), lmtest::resettest(model),
    lmtest::bgtest(model)
  )
}

seconds <- replicate(4, system.time(analyse(commandArgs(TRUE)[1]))[["elapsed"]])
cat(median(seconds[-1]), "\n")
