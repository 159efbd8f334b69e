# Simulates the input: Rscript simulate.R FOLDER

folder <- commandArgs(trailingOnly = TRUE)[1]
set.seed(1)

save_table <- function(table, name) {
  path <- file.path(folder, name)
  target <- if (endsWith(name, ".gz")) gzfile(path) else path
  write.table(table, target, sep = "\t", quote = FALSE, row.names = FALSE)
}

# Samples: 18 pairs and four more controls, in no order.
n <- 40
samples <- data.frame(
  group = rep(c("case", "control"), c(18, 22)),
  histotype = sample(rep(c("A", "B", "C", "D"), c(14, 11, 9, 6))),
  age = round(rnorm(n, rep(c(60, 55), c(18, 22)), 9), 1),
  batch = sample(rep(c("b1", "b2", "b3"), c(16, 13, 11))),
  pair = c(sprintf("P%02d", c(1:18, 1:18)), rep(NA, 4))
)[sample(n), ]
samples <- cbind(sample = sprintf("S%02d", 1:n), samples)
case <- samples$group == "case"
save_table(samples, "samples.tsv")

# Probes: M-values with a level, a spread and covariate effects of their own, then planted effects.
truth <- rep(
  c("null", "mean", "variance", "outliers", "histotype", "null"),
  c(80, 12, 14, 12, 8, 24)
)
patient <- as.integer(factor(ifelse(is.na(samples$pair), samples$sample, samples$pair)))

simulate_probe <- function(truth) {
  level <- if (truth == "outliers") -4 else rnorm(1, sample(c(-3.5, 0, 3), 1), 0.6)
  noise <- rnorm(n) + 0.5 * rnorm(max(patient))[patient]
  noise <- noise * 0.3 * sqrt(5 / rchisq(1, 5))
  covariates <- rnorm(1, 0, 0.01) * (samples$age - 57) + rnorm(3, 0, 0.1)[factor(samples$batch)]
  planted <- switch(truth,
    null = 0,
    mean = case * sample(c(-1, 1), 1) * runif(1, 0.5, 1.5),
    variance = xor(case, runif(1) < 0.3) * (rnorm(n, 0, 1.3) + 0.6),
    outliers = (seq_len(n) %in% sample(which(case), sample(1:6, 1))) * runif(n, 2, 4),
    histotype = rnorm(4)[factor(samples$histotype)]
  )
  plogis(log(2) * (level + noise + covariates + planted))
}

betas <- round(t(vapply(truth, simulate_probe, numeric(n))), 5)
tied <- seq(1, nrow(betas), by = 4)
betas[tied, ] <- round(betas[tied, ], 3)

# The last null probes become the edge cases.
controls <- which(!case)
edges <- list(
  heavy_ties = function(x) round(rbeta(n, 20, 180) * 2, 1) / 2,
  separated = function(x) round(runif(n, 0.2, 0.3) + 0.3 * case, 5),
  exact_0_or_1 = function(x) replace(round(rbeta(n, 2, 60), 5), sample(n, 3), 0),
  exact_0_or_1 = function(x) replace(round(rbeta(n, 60, 2), 5), sample(n, 3), 1),
  constant = function(x) rep(0.5, n),
  constant = function(x) rep(0.123, n),
  constant_in_control = function(x) replace(x, controls, 0.05),
  constant_in_each_group = function(x) ifelse(case, 0.7, 0.2),
  all_missing = function(x) rep(NA, n),
  case_missing = function(x) replace(x, case, NA),
  one_case_observed = function(x) replace(x, which(case)[-1], NA),
  mostly_missing = function(x) replace(x, c(which(case)[-(1:3)], controls[-(1:4)]), NA),
  histotype_D_missing = function(x) replace(x, samples$histotype == "D", NA)
)
some_missing <- list(some_missing = function(x) replace(x, sample(n, sample(1:5, 1)), NA))
edges <- c(edges, rep(some_missing, 9))
rows <- tail(seq_along(truth), length(edges))
for (i in seq_along(edges)) betas[rows[i], ] <- edges[[i]](betas[rows[i], ])

probe <- sprintf("cg%08d", seq_along(truth))
edge <- replace(rep("none", length(truth)), rows, names(edges))
clean <- as.integer(edge %in% c("none", "heavy_ties", "separated"))
colnames(betas) <- samples$sample
save_table(data.frame(probe, betas, row.names = NULL), "betas.tsv.gz")
save_table(data.frame(probe, truth, edge, clean), "probes.tsv.gz")

# P-values for the q-value's own cases, among them those where qvalue stops.
sets <- list(
  uniform = runif(200),
  mixture = c(runif(140), rbeta(60, 0.2, 8)),
  u_shaped = rbeta(100, 0.5, 0.5),
  with_na = replace(c(runif(80), rbeta(20, 0.2, 8)), sample(100, 10), NA),
  on_lambda_grid = round(rbeta(200, 0.7, 1) * 20) / 20,
  with_0_and_1 = c(0, 1, runif(48)),
  max_below_095 = runif(50, 0, 0.9),
  all_tiny = runif(20) * 1e-8,
  all_one = rep(1, 10),
  single = 0.03
)
p_values <- data.frame(set = rep(names(sets), lengths(sets)), p = signif(unlist(sets), 6))
save_table(p_values, "p_values.tsv.gz")
