# Writes mixed.json: a made-up table of numbers and categories, and FactoMineR's results for it.
# Needs FactoMineR and jsonlite. From the repository's root:
#   Rscript tests/reference/mixed.R > tests/reference/mixed.json

set.seed(1)
n <- 70
size <- rnorm(n)
age <- rnorm(n)
banded <- function(x, names) cut(x + rnorm(n, sd = 0.7), length(names), labels = names)
table <- data.frame(
  weight = round(50 + 8 * size + rnorm(n, sd = 4), 1),
  price = round(exp(size / 2 + age / 2 + rnorm(n, sd = 0.3)), 2),
  build = banded(size, c("heavy", "light", "medium")),
  era = banded(age, c("a", "b", "c", "d")),
  sold = banded(size - age, c("no", "yes"))
)

famd <- FactoMineR::FAMD(table, ncp = 8, graph = FALSE)
mca <- FactoMineR::MCA(table[3:5], graph = FALSE)
cat(jsonlite::toJSON(list(
  table = as.list(table),
  famd = list(eigenvalues = famd$eig[, 1], scores = famd$ind$coord[1:5, 1:3],
              explained = famd$var$coord[, 1:3], contributions = famd$var$contrib[, 1:3],
              centres = famd$quali.var$coord[, 1:3]),
  mca = list(eigenvalues = mca$eig[, 1], percent = mca$eig[, 2], eta2 = mca$var$eta2[, 1:3])
), digits = 10), "\n")
