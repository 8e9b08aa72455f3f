import re

import numpy as np
import pytest

from pca_workbench.analysis.components.associations import telling
from pca_workbench.analysis.components.interpretation import suggested_name
from pca_workbench.analysis.diagnostics.spectra import is_spectrum
from pca_workbench.analysis.findings import findings
from tests.reference.wine import wine
from tests.simulated import awkward_tables, draw, result_of, two_blocks


def said(result):
    return " ".join(finding.text for finding in findings(result))


def test_wine_opens_with_what_was_found_and_ends_with_the_method():
    found = findings(wine(row_noun="wines"))
    pages = ["scores", "loadings", "loadings", "scores", "outliers", "variance", "variance"]
    assert [finding.page for finding in found] == pages
    assert [finding.on_method for finding in found] == [False] * 5 + [True] * 2
    assert found[0].text.startswith(
        "The 178 wines differ clearly by cultivar. “class_2” stands out"
    )
    assert found[1].text.startswith("PC1 (36.2%) rises with flavanoids")
    assert "cultivar account for 80% of PC1 and 72% of PC2" in found[3].text
    assert "PC1 is highest for “class_0”, lowest for “class_2”" in found[3].text
    assert found[5].text.startswith("6 components hold 85.1%")
    assert "Only the first 3 are larger than random noise" in found[5].text


def test_names_flips_and_rotation_reach_the_sentences():
    result = wine(names=("Phenols",), flipped=(0,))
    assert "PC1 Phenols (36.2%) falls with flavanoids" in said(result)
    assert "80% of PC1 Phenols" in said(result)
    rotated = said(wine(names=("Old",), rotation="varimax", rotated_names=("", "", "Ash")))
    assert "RC3 Ash (" in rotated
    assert "PC1" not in rotated


def test_an_unscaled_giant_is_named_and_its_warning_is_not_repeated():
    result = wine(scale="center")
    assert "is almost entirely proline" in said(result)
    assert result.notes[0].code == "dominant-column"
    assert "larger numbers" not in said(result)


def test_a_column_filled_in_few_rows_makes_no_finding():
    values = draw(np.random.default_rng(0), 400, two_blocks(6))
    ends = np.argsort(values[:, 0])
    remark = [{True: "low", False: None}[row in ends[:20]] for row in range(400)]
    remark = ["high" if row in ends[-20:] else cell for row, cell in enumerate(remark)]
    text = said(result_of(values, {"remark": remark}, roles=(("remark", "group"),)))
    assert "Too few rows have a value in remark" in text
    assert "differ clearly" not in text


def test_categories_are_told_by_their_values():
    values = draw(np.random.default_rng(0), 300, two_blocks(4))
    contract = np.where(values[:, 0] > 1, "Two year", "Monthly").tolist()
    result = result_of(values, {"contract": contract}, roles=(("contract", "feature"),))
    assert "is high for contract = Two year" in said(result)
    assert "in the 5 features" in said(result)


def test_ordered_features_have_a_level_a_slope_and_a_curvature():
    rng, along = np.random.default_rng(0), np.linspace(-1, 1, 9)
    shapes = np.array([9 * np.ones(9), 6 * along, 5 * (along**2 - 0.42)])
    result = result_of(draw(rng, 200, 10 * shapes), names=[f"{n} Yr" for n in 2 ** np.arange(9)])
    assert [suggested_name(result, c) for c in range(3)] == ["Level", "Slope", "Curvature"]
    assert suggested_name(wine(), 0) == "Flavanoids"


def test_a_suggested_name_is_a_word_that_the_leading_features_share():
    names = [*(f"{what}_price" for what in ("oil", "gas", "coal", "ore")), "age", "height"]
    assert (
        suggested_name(
            result_of(draw(np.random.default_rng(0), 200, two_blocks(6)), names=names), 0
        )
        == "Price"
    )


@pytest.mark.parametrize("shape", [(200, 12), (30, 500)])
def test_noise_is_called_noise(shape):
    text = said(result_of(np.random.default_rng(0).normal(size=shape)))
    assert text.startswith("There is no clear structure")
    assert "rises" not in text


def test_an_unrelated_group_is_not_reported_as_a_link():
    values = draw(np.random.default_rng(0), 120, two_blocks(6))
    text = said(result_of(values, {"plate": [f"p{row % 40}" for row in range(120)]}))
    assert "no clear link with plate" in text


def test_a_mistyped_row_is_named_with_its_cause():
    values = draw(np.random.default_rng(0), 200, two_blocks(10))
    values[41, 3] -= 12
    assert re.search(r"Row 42\b.* its v3 is ", said(result_of(values, components=2)))


def test_equal_components_are_to_be_read_as_a_pair():
    values = draw(np.random.default_rng(0), 300, np.kron(np.eye(2), np.full(4, 2.0)))
    assert "Read them as a pair" in said(result_of(values))


def test_a_spectrum_is_described_by_ranges():
    waves = np.arange(1000, 1400, 2)
    peak, dip = (np.exp(-(((waves - centre) / 25) ** 2)) for centre in (1100, 1300))
    values = draw(np.random.default_rng(0), 50, 100 * (peak - 0.9 * dip)[None])
    result = result_of(values, names=[f"{wave} nm" for wave in waves], scale="center")
    assert "rises with the values at 1080–1120, and falls with the values at 1282–1318" in said(
        result
    )


@pytest.mark.parametrize(
    ("pattern", "smooth", "expected"),
    [
        ("gene{}", False, False),
        ("X{}", True, True),
        ("14{:02}.5", False, True),
        ("{}", False, False),
    ],
)
def test_numbered_names_alone_are_not_a_spectrum(pattern, smooth, expected):
    values = np.random.default_rng(0).normal(size=(30, 60))
    names = [pattern.format(index) for index in range(60)]
    assert (
        is_spectrum(result_of(values.cumsum(1) if smooth else values, names=names).fit) == expected
    )


def test_long_names_and_many_features_stay_short():
    rng = np.random.default_rng(0)
    names = [f"{index} {'a very long name ' * 20}{index}" for index in range(900)]
    found = findings(result_of(draw(rng, 30, rng.normal(size=(2, 900))), names=names))
    assert max(len(finding.text) for finding in found) < 400


@pytest.mark.parametrize("values", awkward_tables().values(), ids=awkward_tables())
def test_awkward_tables_get_whole_sentences(values):
    found = findings(result_of(values))
    assert 2 <= len(found) <= 7
    assert all(finding.text.endswith(".") and "nan" not in finding.text for finding in found)
    assert ("may well be chance" in found[-1].text) == (len(values) < 10)


def test_a_balanced_design_has_no_first_pattern():
    design = np.array([[a, b, c] for a in (1.5, 4) for b in (10, 35) for c in (0.2, 0.7)])
    assert said(result_of(design)).startswith("There is no clear structure")


def test_a_link_that_is_sure_but_small_is_not_denied():
    rng = np.random.default_rng(0)
    values, side = draw(rng, 4_000, two_blocks(6)), rng.integers(2, size=4_000)
    values += 0.3 * side[:, None]
    text = said(result_of(values, {"side": ["lr"[each] for each in side]}))
    assert "at most a slight link with side" in text


def test_a_group_is_described_by_the_components_that_are_worth_interpreting():
    rng = np.random.default_rng(0)
    side, size = rng.integers(2, size=(600, 1)), rng.normal(size=(600, 1))
    values = size + side * [1.5, 1.5, 0.3] + 0.25 * rng.normal(size=(600, 3))
    result = result_of(values, {"side": ["lr"[each] for each in side[:, 0]]})
    assert (result.n_above_noise, telling(result)[0].followed[:2].all()) == (1, True)
    assert "of PC1." in said(result)
    assert "PC2" not in said(result)
