# Times prcomp on a file of column-major doubles. Arguments: path, rows, columns, components.
# Prints the seconds, the peak bytes beyond the input, and the leading variances.
arguments <- commandArgs(trailingOnly = TRUE)
size <- as.integer(arguments[2:4])
x <- matrix(readBin(arguments[1], "double", size[1] * size[2]), size[1], size[2])
invisible(prcomp(x[1:10, 1:3], scale. = TRUE))
before <- gc(reset = TRUE)["Vcells", "used"]
start <- Sys.time()
fit <- prcomp(x, scale. = TRUE, rank. = size[3])
seconds <- as.numeric(Sys.time() - start, units = "secs")
peak <- 8 * (gc()["Vcells", "max used"] - before)
cat(sprintf("%.17g", c(seconds, peak, fit$sdev[seq_len(size[3])]^2)))
