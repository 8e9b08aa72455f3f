# Writes values.json, the figures that R gives for the statistics under test.
# Needs FactoMineR, psych and jsonlite. From the repository's root:
#   python -m tests.reference.wine | Rscript tests/reference/make.R > tests/reference/values.json

wine <- read.csv(file("stdin"))
x <- as.matrix(wine[, 1:13])
k <- 3
first_rows <- 1:5

by_tool <- function(standardise) {
  stats <- prcomp(x, scale. = standardise)
  facto <- FactoMineR::PCA(x, scale.unit = standardise, ncp = k, graph = FALSE)
  psych <- suppressWarnings(psych::principal(if (standardise) x else cov(x), k, rotate = "none",
                                             covar = !standardise))
  # The regression scores, which SPSS saves, for a covariance matrix.
  psych_scores <- scale(x, scale = FALSE) %*% solve(cov(x), unclass(psych$loadings))
  list(
    prcomp = list(eigenvalues = stats$sdev^2, scores = stats$x[first_rows, 1:k],
                  loadings = stats$rotation[, 1:k]),
    factominer = list(eigenvalues = facto$eig[1:k, 1], scores = facto$ind$coord[first_rows, ],
                      loadings = facto$var$coord),
    spss = list(eigenvalues = psych$values, loadings = unclass(psych$loadings),
                scores = (if (standardise) psych$scores else psych_scores)[first_rows, ])
  )
}

# The last measurement and the cultivar are drawn, but not fitted.
facto <- FactoMineR::PCA(transform(wine, cultivar = factor(cultivar)), quanti.sup = 13,
                         quali.sup = 14, ncp = k, graph = FALSE)
quality <- list(
  contributions = facto$var$contrib / 100, cos2 = facto$var$cos2,
  communalities = psych::principal(x[, 1:12], k, rotate = "none")$communality,
  supplementary = facto$quanti.sup$cor[1, ], eta2 = facto$quali.sup$eta2[1, ]
)

unrotated <- unclass(psych::principal(x, k, rotate = "none")$loadings)
orthogonal <- unclass(varimax(unrotated, eps = 1e-15)$loadings)
described <- function(loadings, correlations) {
  variances <- diag(correlations %*% crossprod(loadings))
  order <- order(-variances)
  turn <- diag(sign(colSums(loadings)))[, order]
  structure <- loadings %*% correlations %*% turn
  list(loadings = loadings %*% turn, correlations = t(turn) %*% correlations %*% turn,
       variances = variances[order], scores = (scale(x) %*% solve(cor(x), structure))[first_rows, ])
}
oblique <- promax(orthogonal)

kmo <- psych::KMO(cor(x))
bartlett <- psych::cortest.bartlett(cor(x), nrow(x))

set.seed(1)
shuffled <- function(standardise) {
  shares <- replicate(4000, {
    variances <- prcomp(apply(x, 2, sample), scale. = standardise)$sdev^2
    variances / sum(variances)
  })
  apply(shares, 1, quantile, 0.95)
}

cat(jsonlite::toJSON(auto_unbox = TRUE, digits = I(12), pretty = TRUE, list(
  conventions = list(standard = by_tool(TRUE), center = by_tool(FALSE)),
  quality = quality,
  varimax = described(orthogonal, diag(k)),
  promax = described(unclass(oblique$loadings), solve(crossprod(oblique$rotmat))),
  adequacy = list(kmo = kmo$MSA, feature_kmo = kmo$MSAi, chi2 = bartlett$chisq,
                  freedom = bartlett$df, p_value = bartlett$p.value),
  noise = list(standard = shuffled(TRUE), center = shuffled(FALSE))
)), "\n", sep = "")
