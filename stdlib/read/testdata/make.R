# Writes the R files beside it. Needs tibble, data.table, bit64 and haven. Run here: Rscript make.R
kinds <- data.frame(
  trial = 1:3, n = c(7L, NA, -9L), rt = c(512.5, NA, Inf), ok = c(TRUE, NA, FALSE),
  cue = factor(c("None", NA, "NA"), levels = c("None", "unused", "NA")),
  word = c("gr\u00f6\u00dfer", iconv("caf\u00e9", "UTF-8", "latin1"), NA),
  day = as.Date(c("2024-03-05", NA, "1969-12-31")),
  at = as.POSIXct(c("2024-07-05 14:07:09.25", "2024-01-05 09:00:00", NA), tz = "Europe/Berlin"))
saveRDS(kinds, "kinds.rds")
saveRDS(kinds, "kinds-bzip2.rds", compress = "bzip2")
saveRDS(kinds, "kinds-version-2.rds", version = 2, compress = FALSE)
save(kinds, file = "kinds-xz.RData", compress = "xz")
native <- file("kinds-native.rds", "wb"); invisible(serialize(kinds, native, xdr = FALSE)); close(native)
saveRDS(kinds, "ascii.rds", ascii = TRUE)

compact <- list(up = 5:7, down = as.numeric(3:1), label = as.character(8:10), big = as.character(c(1e5, 0.1 + 0.2, NA)),
  sorted = sort(c(3.5, 1, 2)))
saveRDS(structure(compact, class = "data.frame", row.names = c(NA, -3L)), "altrep.rds", compress = FALSE)

saveRDS(tibble::tibble(id = bit64::as.integer64(c("9007199254740993", NA)), pos = matrix(1:4, 2),
  inner = tibble::tibble(a = c("x", "y")), one = list(1.5, NULL), many = list(1:2, 3),
  spss = haven::labelled_spss(c(1, -99), c(yes = 1), na_values = -99)), "tibble.rds")
saveRDS(data.table::data.table(id = c("05", "5"), rt = c(1, 2)), "data-table.rds")
saveRDS(matrix(1:4, 2, dimnames = list(c("p1", "p2"), c("near", "far"))), "matrix.rds")
saveRDS(aggregate(rt ~ id, data.frame(id = c(1, 1, 2), rt = c(2, 4, 9)), range), "aggregate.rds")
saveRDS(list(id = "p1", rt = c(5, 6), ok = c(TRUE, FALSE)), "list.rds")

# A workspace has more than tables: compiled functions, environments, a fitted model and an S4 object.
trials <- data.frame(x = c(1, 2, 4), y = c(2, 3, 9), row.names = c("a", "b", "c"))
helper <- compiler::cmpfun(function(x, ...) { for (i in x) if (i > 1) x <- sapply(x, function(y) y + stats::sd(x)); x })
model <- lm(y ~ x, trials)
store <- new.env(); store$self <- store
thing <- setClass("Thing", representation(z = "complex"))(z = 1i)
study <- list(people = data.frame(age = c(20, 31)), cube = array(1:8, c(2, 2, 2)))
save(helper, model, store, thing, sum, trials, file = "one-table.RData")
save(trials, study, file = "three-tables.rda")
