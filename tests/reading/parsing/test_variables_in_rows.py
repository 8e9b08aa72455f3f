import numpy as np
import pytest

from pca_workbench.reading import read_table
from tests.reading.files import codes, csv
from tests.reading.guessed import counts, gene_file

random = np.random.default_rng(0)
SIZED_LIKE_COUNTS = random.integers(100, 300, 80)
FEATURE_COUNTS = {"Chr": ["1"] * 80, "Strand": ["+"] * 80} | dict.fromkeys(
    ("Start", "End", "Length"), SIZED_LIKE_COUNTS
)
TESTED = dict.fromkeys(
    ("baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"), random.uniform(size=80)
)
MAXQUANT = dict.fromkeys(
    (
        "Peptides",
        "Peptides s0",
        "Mol. weight [kDa]",
        "Intensity",
        *(f"iBAQ s{i}" for i in range(6)),
    ),
    SIZED_LIKE_COUNTS,
)


@pytest.mark.parametrize(
    "file",
    [
        gene_file(),
        gene_file("", "AT1G{:05}"),
        gene_file("ID_REF", "{}_s_at", sample="GSM10{}"),
        gene_file("#OTU ID", "OTU_{}"),
        gene_file("Gene Symbol", "ABC{}"),
        gene_file("Geneid", extra=FEATURE_COUNTS),
        gene_file(extra=TESTED),
        gene_file("Protein IDs", "P{:05}", MAXQUANT, sample="LFQ intensity s{}"),
        gene_file(below=[["__ambiguous", *range(6)], ["N_unmapped", *range(6)]]),
    ],
)
def test_a_gene_table_is_turned_and_holds_only_its_samples(file):
    table = read_table(file)
    np.testing.assert_array_equal(table.numbers, counts().T)
    assert table.columns[0] == "sample"
    assert table.assumed.transpose
    assert not any(note.warning for note in table.notes)


def test_a_line_that_describes_the_samples_is_kept():
    header, rest = gene_file().split(b"\n", 1)
    table = read_table(header + b"\nunits\tmg\tmg\tmg\tg\tg\tg\n" + rest)
    assert list(table.text["units"].levels) == ["mg", "g"]
    assert "second-header" not in codes(table)


@pytest.mark.parametrize("names", [["baseMean", "stat", "pvalue"], ["bases", "GC share", "exons"]])
def test_a_table_of_facts_about_genes_stays_as_it_is(names):
    facts = random.uniform(1, 2, (80, 3)) * [3000, 0.3, 8]
    rows = [[f"ENSG{row:011}", *values] for row, values in enumerate(facts.tolist())]
    assert read_table(csv([["gene", *names], *rows])).n_rows == 80


def test_rows_with_other_names_stay_rows():
    assert read_table(gene_file("customer", "C{:05}")).n_rows == 80


@pytest.mark.parametrize(("mean", "is_turned"), [(0, True), (5, False)])
def test_counts_of_taxa_are_turned_and_their_traits_are_not(mean, is_turned):
    random = np.random.default_rng(0)
    values = random.poisson(random.lognormal(mean, 2 - mean / 3, (30, 1)), (30, 5))
    rows = ([f"Genus {'ab'[row % 2] * row}", *cells] for row, cells in enumerate(values.tolist()))
    assert read_table(csv([["Taxon", *"ABCDE"], *rows])).assumed.transpose == is_turned
