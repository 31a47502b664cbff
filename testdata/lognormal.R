# The model of scripts/hierarchy.cog in JAGS, trial by trial. Prints the least bulk ESS and the processor seconds.
suppressMessages(library(rjags))
trials <- read.csv("trials.csv")
who <- as.integer(factor(trials$participant))
seconds <- trials$rt / 1000
fastest <- as.vector(tapply(seconds, who, min))
source <- "model {
  for (i in 1:length(t)) {
    zeros[i] ~ dpois(20 - logdensity.lnorm(t[i] - shift[who[i]], a[who[i]] + b[who[i]] * x[i], exp(-2 * s[who[i]])))
  }
  for (p in 1:length(fastest)) {
    a[p] ~ dnorm(mu[1], sd[1]^-2)
    b[p] ~ dnorm(mu[2], sd[2]^-2)
    s[p] ~ dnorm(mu[3], sd[3]^-2)
    shift[p] ~ dunif(0, fastest[p])
  }
  for (k in 1:3) {
    mu[k] ~ dnorm(centre[k], width[k]^-2)
    sd[k] ~ dnorm(0, spread[k]^-2) T(0,)
  }
}"
data <- list(t = seconds, who = who, x = trials$x, zeros = 0 * seconds, fastest = fastest,
             centre = c(-1, 0, -1), width = c(1, 0.5, 1), spread = c(0.5, 0.1, 0.5))
starts <- lapply(1:4, function(chain) list(shift = fastest * (0.4 + chain / 10), sd = c(0.3, 0.05, 0.3),
                                           .RNG.name = "base::Mersenne-Twister", .RNG.seed = chain))
took <- system.time({
  model <- jags.model(textConnection(source), data, starts, n.chains = 4, n.adapt = 500, quiet = TRUE)
  draws <- coda.samples(model, c("mu", "sd", "a", "b", "s", "shift"), 2000, progress.bar = "none")
})
sizes <- posterior::summarise_draws(posterior::as_draws_array(draws), "ess_bulk")$ess_bulk
cat(min(as.numeric(sizes)), took[["user.self"]] + took[["sys.self"]], "\n")
