# Makes up an unbalanced study, and writes it and R's analyses of it to study.csv and study.json.
# Usage: Rscript study.R [seed]. The files beside this one are from seed 1, with R 4.2.2, afex and lmerTest.
suppressMessages({library(afex); library(lmerTest)})
set.seed(as.integer(c(commandArgs(TRUE), 1)[1]))
d <- expand.grid(item = 1:6, a = c("a1", "a2", "a3"), b = c("b1", "b2"), id = 1:23)
draw <- function(sd, ...) { level <- interaction(...); rnorm(nlevels(level), 0, sd)[level] }
d <- within(d, {
  group <- c("g1", "g2", "g3")[id %% 3 + 1]
  hand <- ifelse(id %% 7 < 3, "left", "right")
  x <- round(rnorm(length(id), 5, 2), 1)
  signal <- draw(1, id) + draw(0.5, item) + (0.2 + draw(0.3, id)) * (x - 5) + draw(0.6, id, a) + draw(0.5, id, b) +
    0.4 * (a == "a2") + 0.3 * (hand == "left")
  y <- round(600 + 50 * (signal + rnorm(length(id))))
  ok <- rbinom(length(id), 1, plogis(0.5 + signal))
  rm(signal)
})
d <- d[runif(nrow(d)) > 0.3, ]
write.csv(d, "study.csv", row.names = FALSE, quote = FALSE)

rows <- function(m, names) {
  m <- as.matrix(m)
  setNames(lapply(seq_len(nrow(m)), function(i) as.list(setNames(m[i, ], names))), rownames(m))
}
anova_of <- function(within, between) {
  a <- suppressWarnings(suppressMessages(aov_ez("id", "y", d, between, within = within, fun_aggregate = mean)))
  plain <- anova(a, es = "ges", correction = "none")
  columns <- cbind(plain[, c("num Df", "den Df", "F", "Pr(>F)", "ges")], anova(a, es = "pes")[, c("pes", "Pr(>F)")])
  list(effects = rows(columns, c("df", "df_error", "F", "p", "generalised_eta2", "partial_eta2", "gg_p")))
}
# A singular fit's correlations can be anything, so only the others' random effects are compared.
random <- function(m) {
  v <- as.data.frame(VarCorr(m))
  names <- paste(ifelse(is.na(v$var2), "sd", "cor"), sub("\\.[0-9]$", "", v$grp), v$var1, v$var2)
  if (isSingular(m)) list() else setNames(as.list(v$sdcor), gsub(" NA", "", names))
}
linear <- function(formula, factors = NULL) {
  m <- suppressMessages(lmer(formula, d, control = lmerControl("bobyqa", optCtrl = list(rhoend = 1e-10))))
  list(reml_criterion = REMLcrit(m), singular = isSingular(m), random = random(m),
       fixed = rows(coef(summary(m))[, 1:3], c("estimate", "se", "df")),
       factors = rows(anova(m)[factors, c("F value", "DenDF")], c("F", "df")))
}
logistic <- function(formula) {
  m <- suppressMessages(glmer(formula, d, binomial, glmerControl("bobyqa", tolPwrss = 1e-12)))
  list(log_likelihood = as.numeric(logLik(m)), random = random(m),
       fixed = rows(coef(summary(m))[, 1:2], c("estimate", "se")))
}
ranks <- function(...) with(suppressWarnings(wilcox.test(...)), list(statistic = unname(statistic), p = p.value))
means <- with(d, tapply(y, list(id, b), mean))
hands <- with(d, lapply(split(d, hand), function(h) tapply(h$y, h$id, mean)))
centred <- function(v) v - ave(v, d$id)
jsonlite::write_json(list(
  anova_between = anova_of(NULL, c("group", "hand")),
  anova_mixed = anova_of(c("a", "b"), "hand"),
  anova_groups = anova_of("a", c("group", "hand")),
  signed_rank = ranks(means[, 2] - means[, 1], digits.rank = 10),
  rank_sum = ranks(hands$right, hands$left, digits.rank = 10),
  within = list(r = cor(centred(d$x), centred(d$y))),
  mixed_default = linear(y ~ a + x + hand + (1 + a + x | id), "a"),
  mixed_independent = linear(log(y) ~ x * hand + (x || id) + (1 | item)),
  mixed_nested = linear(y ~ a * b + (1 | id) + (1 | id:a) + (1 | id:b), "a:b"),
  mixed_crossed = linear(y ~ 0 + b + scale(x) + (b + x | id) + (b | item)),
  mixed_logistic_default = logistic(ok ~ x + hand + (1 + x | id)),
  mixed_logistic_crossed = logistic(ok ~ a + (1 | id) + (1 | item))
), "study.json", auto_unbox = TRUE, digits = I(8))
