# The per-probe route in base R: Kruskal-Wallis, Dunn, trimeans and shapes. Prints CPU seconds.
# Usage: Rscript promoters.R BETAS.tsv GROUPS.txt OUT.txt
files <- commandArgs(trailingOnly = TRUE)
betas <- as.matrix(read.delim(files[1], header = FALSE))
groups <- factor(readLines(files[2]))
pairs <- combn(nlevels(groups), 2)
sizes <- as.vector(table(groups))

shape <- function(x) c(shapiro.test(x)$p.value, mean((x - mean(x))^3) / sd(x)^3)
one_probe <- function(beta) {
  m <- log2(beta / (1 - beta))
  ranks <- rank(m)
  means <- tapply(ranks, groups, mean)
  error <- sqrt(var(ranks) * (1 / sizes[pairs[1, ]] + 1 / sizes[pairs[2, ]]))
  c(
    kruskal.test(m, groups)$p.value,
    2 * pnorm(-abs(means[pairs[2, ]] - means[pairs[1, ]]) / error),
    tapply(beta, groups, function(x) mean(quantile(x, c(0.25, 0.5, 0.5, 0.75)))),
    unlist(lapply(c(split(beta, groups), split(m, groups)), shape))
  )
}

time <- system.time(results <- apply(betas, 1, one_probe))
writeLines(format(results[1, ], digits = 15), files[3])
cat(time[["user.self"]] + time[["sys.self"]])
