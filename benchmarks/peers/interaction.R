# Prints the median seconds of three warm runs of what Showfit computes for y on x, a category and their interaction.
data.table::setDTthreads(0)

analyse <- function(path) {
  data <- data.table::fread(path, stringsAsFactors = TRUE)
  model <- lm(y ~ x * group, data)
  list(summary(model), confint(model), anova(model), cooks.distance(model), hatvalues(model), sort(rstandard(model)))
}

seconds <- replicate(4, system.time(analyse(commandArgs(TRUE)[1]))[["elapsed"]])
cat(median(seconds[-1]), "\n")
