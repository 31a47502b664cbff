# Times rtdists with nlminb on the fit of BenchmarkDiffusion in models/fit: three people, about 356 trials each,
# with a drift that is linear in distance. It prints the processor seconds for one start and for its Hessian.
#
# Rscript tools/speed/rtdists.R ../shared/data/human/against_five.txt
library(rtdists)
all <- read.table(commandArgs(TRUE)[1], col.names = c("id", "block", "trial", "digit", "key", "rt", "error"))
all <- subset(all, id %in% c(3, 16, 29) & key <= 1 & rt >= 250 & rt <= 2000)
seconds <- sapply(split(all, all$id), function(own) {
  x <- c(1, 0, -1, -1, 0, 1)[own$digit + 1]
  bound <- c("upper", "lower")[own$error + 1]
  cost <- function(p) -sum(log(pmax(1e-300, ddiffusion(own$rt / 1000, bound, a = p[1], v = p[2] + p[3] * x, t0 = p[4]))))
  latest <- min(own$rt) / 1000 - 1e-4
  search <- system.time(best <- nlminb(c(1.5, 2.5, 0, 0.2), cost, lower = c(0.2, -10, -5, 0), upper = c(6, 10, 5, latest)))
  errors <- system.time(optimHess(best$par, cost))
  c(search = sum(search[1:2]), hessian = sum(errors[1:2]))
})
print(rowMeans(seconds))
