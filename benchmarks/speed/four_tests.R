# The fastest vectorised route in R to Bartlett, iEVORA, limma and DiffVar, from Debian's packages.
# DiffVar is a stand-in for missMethyl: moderated t on absolute residuals, with trend and robust.
# Usage: Rscript four_tests.R BETAS SAMPLES OUTPUT. Prints each step's CPU seconds.
suppressPackageStartupMessages({
  library(data.table)
  library(matrixStats)
  library(limma)
  library(qvalue)
})
setDTthreads(1)
files <- commandArgs(trailingOnly = TRUE)

timed <- function(step, work) {
  used <- system.time(result <- work)
  cat(step, sum(used[c("user.self", "sys.self", "user.child", "sys.child")]), "\n")
  result
}

betas <- timed("read", as.matrix(fread(cmd = paste("gzip -dc", shQuote(files[1]))), rownames = 1))
case <- fread(files[2])[match(colnames(betas), sample), tissue != "normal"]
design <- cbind(1, case)

group <- function(inside) {
  columns <- which(inside)
  list(
    n = length(columns) - rowCounts(betas, cols = columns, value = NA),
    mean = rowMeans2(betas, cols = columns, na.rm = TRUE),
    var = rowVars(betas, cols = columns, na.rm = TRUE)
  )
}

table <- timed("bartlett+ievora", {
  a <- group(!case)
  b <- group(case)
  df <- a$n + b$n - 2
  pooled <- ((a$n - 1) * a$var + (b$n - 1) * b$var) / df
  stat <- (df * log(pooled) - (a$n - 1) * log(a$var) - (b$n - 1) * log(b$var)) /
    (1 + (1 / (a$n - 1) + 1 / (b$n - 1) - 1 / df) / 3)
  p <- pchisq(stat, 1, lower.tail = FALSE)
  q <- qvalue(p, lfdr.out = FALSE)$qvalues
  error <- a$var / a$n + b$var / b$n
  t <- (b$mean - a$mean) / sqrt(error)
  welch_df <- error^2 / ((a$var / a$n)^2 / (a$n - 1) + (b$var / b$n)^2 / (b$n - 1))
  t_p <- 2 * pt(-abs(t), welch_df)
  data.table(
    probe = rownames(betas), delta_beta = b$mean - a$mean, bartlett_stat = stat, bartlett_p = p,
    bartlett_q = q, ievora_stat = t, ievora_p = t_p, ievora_selected = q < 0.001 & t_p < 0.05
  )
})

m <- timed("m_values", {
  betas[betas < 0.001] <- 0.001
  betas[betas > 0.999] <- 0.999
  log2(betas / (1 - betas))
})
rm(betas)

moderated <- function(fit) list(fit$t[, 2], fit$p.value[, 2], p.adjust(fit$p.value[, 2], "BH"))
shifts <- timed("limma", {
  means <- lmFit(m, design)
  moderated(eBayes(means))
})
spreads <- timed("diffvar", {
  n <- cbind(a$n, b$n)
  m <- abs(m - fitted(means)) * sqrt(n / (n - 1))[, case + 1]
  moderated(eBayes(lmFit(m, design), trend = TRUE, robust = TRUE))
})
table[, paste0("limma_", c("stat", "p", "q")) := shifts]
table[, paste0("diffvar_", c("stat", "p", "q")) := spreads]
invisible(timed("write", fwrite(table, files[3], sep = "\t", na = "NA")))
