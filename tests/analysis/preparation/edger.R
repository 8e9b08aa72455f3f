# Writes edger.json: Rscript edger.R, in this folder.
library(edgeR)
set.seed(1)
means <- exp(rnorm(40, 10, 3))
depths <- c(0.6, 0.8, 1, 1.3, 2)
counts <- matrix(rnbinom(200, mu = outer(means, depths), size = 20), 40)
logged <- log2(cpm(counts) + 1)
top <- order(-apply(logged, 1, var))[1:12]
pca <- prcomp(t(logged[top, ]))
rows <- function(m) paste0("[", paste0("[", apply(m, 2, paste, collapse = ", "), "]", collapse = ",\n"), "]")
line <- function(v) paste0("[", paste(v, collapse = ", "), "]")
cat('{"counts": ', rows(counts), ',\n"top": ', line(sort(top) - 1), ',\n"variances": ',
    line(pca$sdev[1:4]^2), ',\n"pc1": ', line(pca$x[, 1]), "}\n", sep = "", file = "edger.json")
