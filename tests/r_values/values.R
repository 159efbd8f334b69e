# Computes the expected values from the input: Rscript values.R INPUT_FOLDER OUTPUT_FOLDER

library(limma)
library(survival)

folders <- commandArgs(trailingOnly = TRUE)

read_input <- function(name, ids = 1) read.delim(file.path(folders[1], name), row.names = ids)

save_table <- function(table, name, id = "probe", ids = rownames(table), suffix = ".tsv.gz") {
  table <- data.frame(ids, table, check.names = FALSE, row.names = NULL)
  names(table)[1] <- id
  numbers <- vapply(table, is.double, logical(1))
  table[numbers] <- lapply(table[numbers], function(x) ifelse(is.na(x), NA, sprintf("%.13g", x)))
  path <- file.path(folders[2], paste0(name, suffix))
  target <- if (endsWith(suffix, ".gz")) gzfile(path) else path
  write.table(table, target, sep = "\t", quote = FALSE, row.names = FALSE)
}

prefixed <- function(prefix, table) {
  colnames(table) <- paste0(prefix, colnames(table))
  table
}

# One row of `columns` for each probe, and NA where R refuses the probe.
per_probe <- function(values, columns, test) {
  safely <- function(x) tryCatch(unname(test(x)), error = function(e) rep(NA, length(columns)))
  table <- t(apply(values, 1, safely))
  colnames(table) <- columns
  table
}

numbers_of <- function(test) c(test$statistic, test$parameter, test$p.value)

samples <- read_input("samples.tsv")
samples$group <- factor(samples$group, c("control", "case"))
case <- samples$group == "case"
probes <- read_input("probes.tsv.gz")
clean <- rownames(probes)[probes$clean == 1]
beta <- as.matrix(read_input("betas.tsv.gz"))[, rownames(samples)]
m <- qlogis(pmin(pmax(beta, 0.001), 0.999)) / log(2)

paired <- !is.na(samples$pair)
paired_cases <- which(paired & case)
their_controls <- which(!case)[match(samples$pair[paired_cases], samples$pair[!case])]

# The group is the second column of each design that has it.
simple <- model.matrix(~group, samples)
adjusted <- model.matrix(~ group + age + batch, samples)
within_pairs <- model.matrix(~ group + pair, samples[paired, ])
by_age <- model.matrix(~age, samples)
by_histotype <- model.matrix(~ 0 + histotype, samples)
contrasts <- cbind(
  B_A = c(-1, 1, 0, 0),
  C_A = c(-1, 0, 1, 0),
  D_A = c(-1, 0, 0, 1),
  A_rest = c(3, -1, -1, -1) / 3
)

# Classical tests ----

# methvar's adjustment for tests that have no model of their own, as docs/methods.md defines it.
without_covariates <- function(values, shrink = FALSE) {
  coefficients <- lmFit(values, adjusted)$coefficients
  inflation <- solve(crossprod(adjusted))[2, 2] / solve(crossprod(simple))[2, 2]
  kept <- sqrt((nrow(adjusted) - ncol(adjusted)) / (nrow(adjusted) - 2) / inflation)
  removed <- c(0, if (shrink) 1 - kept else 0, rep(1, ncol(adjusted) - 2))
  values - coefficients %*% (removed * t(adjusted))
}

bartlett <- function(values, groups) {
  per_probe(values, c("stat", "df", "p"), function(x) numbers_of(bartlett.test(x, groups)))
}

save_table(cbind(
  prefixed("beta_", bartlett(beta, case)),
  prefixed("m_", bartlett(m, case)),
  prefixed("beta4_", bartlett(beta, samples$histotype))
), "bartlett")

f_test <- function(values) {
  test <- function(x) numbers_of(var.test(x[case], x[!case]))
  per_probe(values, c("F", "df1", "df2", "p"), test)
}

save_table(cbind(prefixed("beta_", f_test(beta)), prefixed("m_", f_test(m))), "f_test")

t_test <- function(values, first = case, second = !case, ...) {
  per_probe(values, c("t", "df", "p"), function(x) numbers_of(t.test(x[first], x[second], ...)))
}

save_table(cbind(
  prefixed("beta_", t_test(beta)),
  prefixed("m_", t_test(m)),
  prefixed("beta_paired_", t_test(beta, paired_cases, their_controls, paired = TRUE))
), "welch_t")

brown_forsythe <- function(values, groups) {
  per_probe(values, c("F", "p"), function(x) {
    deviation <- abs(x - ave(x, groups, FUN = function(own) median(own, na.rm = TRUE)))
    unlist(anova(lm(deviation ~ groups))[1, c("F value", "Pr(>F)")])
  })
}

varies_in <- function(groups) {
  apply(m, 1, function(x) all(tapply(x, groups, function(own) length(unique(na.omit(own)))) > 1))
}

testable <- varies_in(case)
save_table(cbind(
  prefixed("midpoint_", brown_forsythe(m, case)),
  prefixed("histotype_", brown_forsythe(m, samples$histotype))
)[testable, ], "brown_forsythe")

# From all pairs of a case and a control: 1 if the case is higher, and a half for a tie.
brunner_munzel <- function(values) {
  per_probe(values, c("estimate", "stat", "df", "p"), function(x) {
    higher <- (sign(outer(na.omit(x[case]), na.omit(x[!case]), "-")) + 1) / 2
    parts <- c(var(rowMeans(higher)), var(colMeans(higher))) / dim(higher)
    stat <- (mean(higher) - 0.5) / sqrt(sum(parts))
    df <- sum(parts)^2 / sum(parts^2 / (dim(higher) - 1))
    c(mean(higher), stat, df, if (is.infinite(stat)) 0 else 2 * pt(-abs(stat), df))
  })
}

two_in_each <- rowSums(!is.na(beta[, case])) > 1 & rowSums(!is.na(beta[, !case])) > 1
save_table(brunner_munzel(beta[two_in_each, ]), "brunner_munzel")

# Ahn and Wang's statistic is n R^2 of the label on the value and its squared deviation.
joint_score <- function(values) {
  per_probe(values, c("stat", "p"), function(x) {
    squared <- (x - ave(x, case))^2
    stat <- length(x) * summary(lm(case ~ x + squared))$r.squared
    c(stat, pchisq(stat, 2, lower.tail = FALSE))
  })
}

complete <- complete.cases(m)
save_table(prefixed("patched_", joint_score(m[complete & testable, ])), "joint_score")

# Conditional on pairs, it is the score test of a conditional logistic regression.
save_table(per_probe(m[clean, paired], c("stat", "p"), function(x) {
  label <- case[paired]
  squared <- (x - ave(x, label))^2
  stat <- clogit(label ~ x + squared + strata(samples$pair[paired]), iter.max = 0)$score
  c(stat, pchisq(stat, 2, lower.tail = FALSE))
}), "joint_score_paired")

save_table(cbind(
  prefixed("bartlett_", bartlett(without_covariates(beta[clean, ]), case)),
  prefixed("f_test_", f_test(without_covariates(m[clean, ]))),
  prefixed("brown_forsythe_", brown_forsythe(without_covariates(m[clean, ]), case)),
  prefixed("welch_", t_test(without_covariates(beta[clean, ], shrink = TRUE))),
  prefixed("brunner_munzel_", brunner_munzel(without_covariates(beta[clean, ], shrink = TRUE))),
  prefixed("joint_", joint_score(without_covariates(m[clean, ], shrink = TRUE)))
), "own_covariates")

# iEVORA ----

spread <- bartlett(beta[clean, ], case)
shift <- t_test(beta[clean, ])
ievora <- data.frame(
  log2_var_ratio = log2(f_test(beta[clean, ])[, "F"]),
  p_bartlett = spread[, "p"],
  q_bartlett = qvalue::qvalue(spread[, "p"])$qvalues,
  mean_case = rowMeans(beta[clean, case]),
  mean_control = rowMeans(beta[clean, !case]),
  t = shift[, "t"],
  p_t = shift[, "p"]
)
selected <- ievora$q_bartlett < 0.001 & ievora$p_t < 0.05
ievora$rank <- rank(ifelse(selected, ievora$p_t, NA), na.last = "keep", ties.method = "first")
save_table(ievora, "ievora")
save_table(ievora[order(ievora$rank, na.last = NA), ], "ievora_top")

# limma ----

moderated_t <- function(fit) {
  t <- fit$t[, 2]
  data.frame(s2_prior = fit$s2.prior, df_prior = fit$df.prior, t, p = fit$p.value[, 2])
}

limma_table <- function(values, design) {
  fit <- eBayes(lmFit(values, design))
  data.frame(
    coef = fit$coefficients[, 2],
    stdev_unscaled = fit$stdev.unscaled[, 2],
    sigma = fit$sigma,
    df_residual = fit$df.residual,
    moderated_t(fit),
    p_bh = p.adjust(fit$p.value[, 2], "BH")
  )
}

save_table(limma_table(m[clean, ], simple), "limma_simple")
save_table(limma_table(m[clean, ], adjusted), "limma_covariates")
save_table(limma_table(m[clean, paired], within_pairs), "limma_paired")
save_table(limma_table(m[clean, ], by_age), "limma_exposure")
save_table(limma_table(m, simple), "limma_missing")

fit <- lmFit(m[clean, ], simple)
save_table(moderated_t(treat(fit, lfc = 0.5))[c("t", "p")], "limma_treat")
save_table(cbind(
  prefixed("trend_", moderated_t(eBayes(fit, trend = TRUE))),
  prefixed("robust_", moderated_t(eBayes(fit, robust = TRUE))),
  prefixed("trend_robust_", moderated_t(eBayes(fit, trend = TRUE, robust = TRUE)))
), "limma_trend_robust")

contrast_table <- function(values, effect, ...) {
  fit <- lmFit(values, by_histotype)
  each <- eBayes(contrasts.fit(fit, contrasts), ...)
  overall <- eBayes(contrasts.fit(fit, contrasts[, 1:3]), ...)
  cbind(
    prefixed(effect, each$coefficients),
    prefixed("t_", each$t),
    prefixed("p_", each$p.value),
    F = overall$F,
    p_F = overall$F.p.value
  )
}

save_table(contrast_table(m[clean, ], "coef_"), "limma_4group")

# DiffVar: limma, with trend and robust, on deviations that are corrected for leverage ----

deviations <- function(values, centring, power = 1) {
  fit <- lm(t(values) ~ 0 + centring)
  t(abs(residuals(fit))^power / sqrt(1 - hat(centring, intercept = FALSE)))
}

diffvar_table <- function(values, design, centring = design, power = 1) {
  fit <- lmFit(deviations(values, centring, power), design)
  data.frame(
    diff_levene = fit$coefficients[, 2],
    moderated_t(eBayes(fit, trend = TRUE, robust = TRUE)),
    prefixed("plain_", moderated_t(eBayes(fit))[c("t", "p")])
  )
}

save_table(diffvar_table(m[clean, ], simple), "diffvar_ad")
save_table(diffvar_table(m[clean, ], simple, power = 2), "diffvar_sq")
save_table(diffvar_table(m[clean, ], adjusted, simple), "diffvar_covariates")
save_table(diffvar_table(m[clean, ], adjusted), "diffvar_covariates_allcoef")
save_table(diffvar_table(m[clean, paired], within_pairs, simple[paired, ]), "diffvar_paired")
save_table(diffvar_table(m[clean, ], by_age), "diffvar_exposure")

from_means <- deviations(m[clean, ], by_histotype)
overall <- contrast_table(from_means, "diff_levene_", trend = TRUE, robust = TRUE)
save_table(overall, "diffvar_contrast")

# Given betas, missMethyl takes the natural logit, with 0 and 1 moved to the nearest other values.
bounded <- beta[probes$clean == 1 | probes$edge == "exact_0_or_1", ]
bounded <- pmin(pmax(bounded, min(bounded[bounded > 0])), max(bounded[bounded < 1]))
save_table(diffvar_table(qlogis(bounded), simple), "diffvar_from_betas")

# GAMLSS: the deviances of three nested normal models ----

deviance_of <- function(fit) -2 * as.numeric(logLik(fit))

nested_tests <- function(values, groups) {
  df <- length(unique(groups)) - 1
  per_probe(values, c("lrt_mean", "lrt_var", "p_mean", "p_var"), function(x) {
    apart <- sum(tapply(x, groups, function(own) deviance_of(lm(own ~ 1))))
    ratios <- -diff(c(deviance_of(lm(x ~ 1)), deviance_of(lm(x ~ groups)), apart))
    c(ratios, pchisq(ratios, df, lower.tail = FALSE))
  })
}

save_table(nested_tests(m[testable, ], case), "gamlss")
save_table(nested_tests(m[clean, ], samples$histotype), "gamlss_4group")

columns <- c("dev_null", "dev_mean", "dev_meanvar")
save_table(per_probe(m[tail(clean, 300), ], columns, function(x) {
  data <- cbind(samples, x)
  spread <- nlme::varIdent(form = ~ 1 | group)
  full <- nlme::gls(x ~ group + age + batch, data, weights = spread, method = "ML")
  fits <- list(lm(x ~ age + batch, data), lm(x ~ group + age + batch, data), full)
  vapply(fits, deviance_of, numeric(1))
}), "gamlss_covariates")

# q-values ----

p_values <- read_input("p_values.tsv.gz", ids = NULL)
sets <- split(p_values$p, factor(p_values$set, unique(p_values$set)))
stopped <- list(pi0 = NA, qvalues = NA)
storey <- lapply(sets, function(p) tryCatch(qvalue::qvalue(p), error = function(e) stopped))
adjust <- function(p, found) data.frame(p, q = found$qvalues, bh = p.adjust(p, "BH"))
save_table(do.call(rbind, Map(adjust, sets, storey)), "qvalue", "set", p_values$set)
pi0 <- vapply(storey, function(found) found$pi0, numeric(1))
status <- ifelse(is.na(pi0), "fails", "ok")
save_table(data.frame(pi0, status), "qvalue_pi0", "set", suffix = ".tsv")
