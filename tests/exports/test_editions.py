import json

import numpy as np

import pca_workbench
from tests.reading.guessed import NAMES, clean, written


def test_an_analysis_saved_before_the_newest_guesses_keeps_its_numbers(tmp_path):
    file, saved = tmp_path / "data.csv", tmp_path / "out" / "analysis.json"
    values = np.column_stack(
        [np.tile(clean(), (2, 1)), np.random.default_rng(0).permutation(80) % 24]
    )
    file.write_bytes(written(values, names=[*NAMES, "hr"], below=[values.mean(axis=0).round(3)]))
    then = pca_workbench.analyze(file, guesses={"newest": False})
    then.save(saved.parent)
    document = json.loads(saved.read_text())
    del document["edition"]
    document["reference"]["settings"]["reading"]["guesses"] = []
    saved.write_text(json.dumps(document))
    resumed, now = pca_workbench.analyze(file, settings=saved), pca_workbench.analyze(file)
    np.testing.assert_array_equal(resumed.scores, then.scores)
    assert (len(then.scores.dropna()), len(then.loadings)) == (81, 5)
    assert (len(now.scores.dropna()), len(now.loadings)) == (80, 4)
