"""Where features meet: each kind of table, under seeded options, through every way out."""

import pytest

from pca_workbench import analyze
from tests.combinations import CHECKS, KINDS, combination


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(len(KINDS)), ids=KINDS)
def test_every_way_out_tells_the_same(seed, tmp_path):
    frame, options = combination(seed)
    found = analyze(frame, **options)
    for check in CHECKS:
        check(found, frame, options, tmp_path)
