"""The example data sets, of which all but the made-up one come with scikit-learn."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from pca_workbench.analysis.data import suppliers
from pca_workbench.analysis.settings import Settings
from pca_workbench.reading import Table, Text


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    credit: str
    target: str
    settings: Settings


FIRST_EXAMPLE, SUPPLIERS = "wine", "suppliers"
EXAMPLES: Mapping[str, Example] = {
    "wine": Example(
        "Wine",
        "13 chemical measurements of 178 Italian wines from three cultivars.",
        "M. Forina and others, via the UCI Machine Learning Repository",
        "cultivar",
        Settings(row_noun="wines"),
    ),
    SUPPLIERS: Example(
        "Suppliers (made up)",
        "Made-up yearly reviews of 50 suppliers from 2019 to 2024, on quality, speed and price.",
        "generated at random by PCA Workbench; no real company is meant",
        "Region",
        Settings(
            roles=(("Supplier", "label"), (suppliers.SPEND, "supplementary")),
            row_noun="supplier reviews",
            lower_is_better=suppliers.LOWER_IS_BETTER,
        ),
    ),
    "iris": Example(
        "Iris",
        "Sepal and petal sizes of 150 iris flowers from three species.",
        "E. Anderson's measurements, published by R. A. Fisher (1936)",
        "species",
        Settings(row_noun="flowers"),
    ),
    "digits": Example(
        "Digits",
        "1,797 handwritten digits of 8 × 8 pixels. Pixels share a unit, so they are only centred.",
        "E. Alpaydin and C. Kaynak, via the UCI Machine Learning Repository",
        "digit",
        Settings(scale="center", images=True, row_noun="digits"),
    ),
    "breast_cancer": Example(
        "Breast cancer",
        "30 measures of cell nuclei in 569 breast biopsies, benign or malignant.",
        "W. Wolberg, W. Street and O. Mangasarian, via the UCI Machine Learning Repository",
        "diagnosis",
        Settings(row_noun="biopsies"),
    ),
    "diabetes": Example(
        "Diabetes",
        "Ten measurements of 442 patients, and how far their diabetes had progressed a year later.",
        "B. Efron, T. Hastie, I. Johnstone and R. Tibshirani (2004)",
        "progression",
        Settings(roles=(("sex", "feature"), ("progression", "supplementary")), row_noun="patients"),
    ),
}
# Findings such as "PC1 rises with s4" would tell nobody anything.
BLOOD_TESTS = {
    "s1": "s1 cholesterol",
    "s2": "s2 LDL",
    "s3": "s3 HDL",
    "s4": "s4 cholesterol/HDL",
    "s5": "s5 triglycerides",
    "s6": "s6 glucose",
}


@cache
def example_table(key: str) -> Table:
    if key == SUPPLIERS:
        return suppliers.supplier_table()
    from sklearn import datasets  # slow to import, and uploads never need it

    options = {"scaled": False} if key == "diabetes" else {}
    bunch, target = getattr(datasets, f"load_{key}")(**options), EXAMPLES[key].target
    names = tuple(BLOOD_TESTS.get(name, str(name)) for name in bunch.feature_names)
    if "target_names" not in bunch:
        numbers = np.asfortranarray(np.column_stack([bunch.data, bunch.target]))
        return Table((*names, target), numbers, (*names, target), {})
    levels = np.array([str(name) for name in bunch.target_names], dtype=object)
    classes = Text(bunch.target.astype(np.int32), levels)
    return Table((*names, target), np.asfortranarray(bunch.data), names, {target: classes})
