# Writes reference.json and two of the data sets that come with R: Rscript reference.R
# Each pair is a smaller and a larger model. The last is robust where its name says so.
library(car); library(sandwich)
write.csv(mtcars, "mtcars.csv", row.names = FALSE)
write.csv(attitude, "attitude.csv", row.names = FALSE)
cars <- transform(mtcars, cyl = factor(cyl), am = factor(am), gear = factor(gear))
pairs <- list(
  block = c("mpg ~ wt", "mpg ~ wt + hp + qsec"),
  category = c("mpg ~ wt", "mpg ~ wt + cyl + gear"),
  interaction = c("mpg ~ wt + cyl", "mpg ~ wt + cyl + wt:cyl"),
  two_categories = c("mpg ~ cyl + am", "mpg ~ cyl + am + cyl:am"),
  three_ways = c("mpg ~ wt + hp + am", "mpg ~ wt * hp * am"),
  lone_three_way = c("mpg ~ wt", "mpg ~ wt + hp + am + wt:hp:am"),
  polynomial = c("mpg ~ hp", "mpg ~ hp + I(hp^2) + I(hp^3) + am + hp:am + I(hp^2):am"),
  gap_in_powers = c("mpg ~ I(hp^2)", "mpg ~ hp + I(hp^2) + I(hp^3)"),
  weighted = c("mpg ~ wt, weights = 1/disp", "mpg ~ wt + cyl + wt:cyl, weights = 1/disp"),
  origin = c("mpg ~ 0 + wt", "mpg ~ 0 + wt + cyl + wt:cyl"),
  origin_weighted = c("mpg ~ 0 + wt, weights = drat", "mpg ~ 0 + wt + hp + wt:hp, weights = drat"),
  origin_in_intercept = c("mpg ~ 0 + qsec", "mpg ~ qsec + wt"),
  intercept_in_levels = c("mpg ~ wt", "mpg ~ 0 + wt + cyl"),
  logged = c("log(mpg) ~ log10(hp)", "log(mpg) ~ log(hp) + wt"),
  centred = c("mpg ~ I(wt - 3.2)", "mpg ~ wt + I(wt^2)"),
  mean_in_its_parts = c("mpg ~ I((wt + drat)/2)", "mpg ~ wt + drat + hp"),
  line_in_levels = c("mpg ~ as.numeric(as.character(cyl))", "mpg ~ cyl + wt"),
  robust_block = c("mpg ~ wt", "mpg ~ wt + hp + cyl"),
  robust_interaction = c("mpg ~ wt + cyl", "mpg ~ wt + cyl + wt:cyl"),
  robust_weighted = c("mpg ~ wt, weights = 1/disp", "mpg ~ wt * hp * am, weights = 1/disp"),
  robust_origin = c("mpg ~ 0 + wt", "mpg ~ 0 + wt + cyl + wt:cyl"),
  robust_mean = c("mpg ~ I((wt + drat)/2)", "mpg ~ wt + drat + hp"),
  robust_origin_in_intercept = c("mpg ~ 0 + I(hp^2)", "mpg ~ hp + I(hp^2)")
)
restrictions <- list(robust_mean = c("wt = drat", "hp"), robust_origin_in_intercept = c("(Intercept)", "hp"))
listed <- function(x) paste0("[", toString(sprintf("%.15g", x)), "]")
lines <- sapply(names(pairs), function(name) {
  fits <- lapply(pairs[[name]], function(call) eval(str2lang(sprintf("lm(%s, data = cars)", call))))
  small <- fits[[1]]; large <- fits[[2]]
  ordinary <- test <- anova(small, large)
  effects <- Anova(large)
  if (startsWith(name, "robust")) {
    dropped <- restrictions[[name]]
    if (is.null(dropped)) dropped <- setdiff(names(coef(large)), names(coef(small)))
    test <- linearHypothesis(large, dropped, vcov. = vcovHC(large, "HC3"))
    effects <- suppressMessages(Anova(large, vcov. = vcovHC(large, "HC3")))
  }
  effects <- head(effects, -1)
  sprintf(
    ' "%s": {\n  "criteria": %s,\n  "change": %s,\n  "effects": %s\n }', name,
    listed(c(AIC(small), BIC(small), AIC(large), BIC(large))),
    listed(c(test$F[2], test$Df[2], test$`Pr(>F)`[2], ordinary$F[2], ordinary$`Sum of Sq`[2])),
    listed(t(cbind(effects$Df, effects[[grep("^F", names(effects))]], effects$`Pr(>F)`)))
  )
})
writeLines(c("{", paste(lines, collapse = ",\n"), "}"), "reference.json")
