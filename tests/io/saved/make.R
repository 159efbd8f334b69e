# Writes this folder's R and Parquet files, all simulated. Needs tibble, data.table, bit64 and arrow.
betas <- matrix(
  c(0.1, 0.5, 0.25, 0.2, NA, 0.5, 0.3, 0, 0.75, 0.4, 1, 0.125), 3,
  dimnames = list(c("cg1", "cg2", "cg3"), c("S1", "S10", "S2", "S\u00e93"))
)
with_ids <- data.frame(probe = rownames(betas), betas, row.names = NULL, check.names = FALSE)
sheet <- data.frame(
  sample = colnames(betas),
  group = factor(c("b", "b", NA, "a"), levels = c("b", "unused", "a")),
  age = c(52L, NA, 100000L, 61L),
  dose = c(0.5, 203953210001, NA, 1.234),
  smoker = c(TRUE, FALSE, NA, TRUE),
  day = as.Date(c("2020-01-31", NA, "1969-12-31", "2021-06-01")),
  time = as.POSIXct(c("2020-01-31 10:30", "2020-07-01 00:00", NA, NA), tz = "Europe/Berlin"),
  chip = bit64::as.integer64(c("203953210001", NA, "203953210002", "7")),
  plate = as.character(c(1L, NA, 10L, 2L)),
  note = c(iconv("caf\u00e9", "UTF-8", "latin1"), NA, "\"5\ta\nb", "")
)

saveRDS(betas, "matrix.rds")
saveRDS(t(betas), "turned.rds", compress = "xz")
saveRDS(as.data.frame(betas), "frame.rds", version = 2, compress = "bzip2")
saveRDS(tibble::as_tibble(with_ids), "tibble.rds", ascii = TRUE)
saveRDS(data.table::as.data.table(with_ids), "data_table.rds", compress = FALSE)
saveRDS(as.matrix(with_ids), "characters.rds")
saveRDS(list(beta = betas, pd = data.frame(sheet, row.names = 1)), "list.rds")
saveRDS(tibble::as_tibble(sheet), "sheet.rds")
helper <- compiler::cmpfun(function(x) x + 1)
save(betas, sheet, helper, file = "workspace.RData")
arrow::write_parquet(with_ids, "matrix.parquet")
arrow::write_parquet(sheet, "sheet.parquet")

m_values <- log2(betas / (1 - betas))
save(betas, m_values, file = "two.rda")
saveRDS(unname(betas), "unnamed.rds")
saveRDS(tibble::tibble(sample = "S1", drugs = list(1:2)), "nested.rds")
saveRDS(lm(age ~ dose, sheet)["rank"], "no_table.rds")
# A stand-in for minfi's class, with its name and package.
setClass("GenomicRatioSet", representation(assays = "environment"))
set <- new("GenomicRatioSet", assays = list2env(list(Beta = betas), parent = emptyenv()))
attr(attr(set, "class"), "package") <- "minfi"
saveRDS(set, "s4.rds")
