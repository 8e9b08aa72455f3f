import re

import numpy as np

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.inspection import inspect
from pca_workbench.analysis.rows.new_rows import project, reference
from pca_workbench.analysis.rows.outlier_causes import cause_of
from pca_workbench.analysis.settings import Settings
from tests.tables import table_of

BAND = r"(99[6-9]|100\d)–.*102[6-8]"  # 1000–1028, give or take the noise


def spectra(seed, spoiled=0.0):
    rng = np.random.default_rng(seed)
    curves = rng.normal(size=(200, 1)) + rng.normal(0, 0.05, (200, 100))
    curves[7, 50:65] += spoiled
    return table_of({str(900 + 2 * index): column for index, column in enumerate(curves.T)})


def test_a_spoiled_band_is_named_in_fitted_and_new_rows():
    result = analyze(spectra(0, spoiled=0.6), Settings(components=1))
    assert re.fullmatch(BAND, cause_of(inspect(result), 7).stretch)
    clean = reference(analyze(spectra(1), Settings(components=1)))
    assert re.search(BAND, project(clean, spectra(2, spoiled=0.6)).verdict)
