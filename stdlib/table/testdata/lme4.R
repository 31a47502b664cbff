# The processor seconds that lme4 takes, with its defaults and no tests, for the models of BenchmarkMixed.
# Usage: Rscript lme4.R FOLDER, where the folder holds digit_pairs.csv and against_five.txt.
suppressMessages(library(lme4))
setwd(commandArgs(TRUE)[1])
pairs <- transform(read.csv("digit_pairs.csv"), id = participant, item = problem, correct = correctness, rt = 1000 * rt)
pairs$distance <- sapply(strsplit(pairs$item, " | ", fixed = TRUE), function(x) abs(diff(as.numeric(x))))
five <- read.table("against_five.txt", col.names = c("id", "block", "trial", "stimulus", "response", "rt", "error"))
five$distance <- c(3, 2, 1, 1, 2, 3)[five$stimulus + 1]
pairs <- subset(pairs, rt >= 200 & rt <= 2000)
five <- subset(five, rt >= 200 & rt <= 2000 & error == 0)
seconds <- function(fit) min(replicate(3, sum(system.time(fit())[1:2])))
print(c(
  intercept = seconds(function() lmer(rt ~ distance + (1 | id), five)),
  slopes = seconds(function() lmer(rt ~ distance + (1 + distance | id), five)),
  crossed = seconds(function() lmer(rt ~ congruency + distance + (1 | id) + (1 | item), subset(pairs, correct == 1))),
  logistic = seconds(function() glmer(correct ~ congruency + distance + (1 | id), pairs, binomial))
))
