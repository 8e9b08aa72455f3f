"""Tables of genes, proteins and the like, which list their variables in rows."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

_ACCESSION = (
    r"(?:^|\()(?:ENS[A-Z]{0,6}[GTP]\d{9,}|[NX][MRP]_\d{4,}|AT[1-5CM]G\d{5}|FB(?:gn|tr)\d{7}|WBGene\d{8}"
    r"|Y[A-P][LR]\d{3}[WC]|ILMN_\d+|A_\d\d_P\d+|cg\d{8}|LOC_Os\d\dg\d+|Solyc\d\dg\d+|Zm\d{5}\w\d+"
    r"|\d+(?:_[a-z])?_at$|AFFX-|[a-z]{3}-(?:mi[rR]|let)-|HMDB\d{5,}|TRINITY_DN|[MX](?:STRG\.|LOC_)\d"
    r"|(?:(?:sp|tr)\|)?(?:[OPQ]\d[A-Z0-9]{3}\d|A0A[A-Z0-9]{7})(?:$|[-;|_])"
    r"|(?:[kd]|D_0)__\w+ ?[;|]|(?:chr)?[0-9XY]{1,2}:\d+-\d+$"
    r"|(?i:gene|probe|transcript|protein|z?otu|asv)[ _.-]?\d+$)"
)
# No other list of names has members of several of these.
_SYMBOL_FAMILY = (
    r"(?i)^(ZNF|ZFP|TMEM|CCDC|LINC|KRT|RP[LS]|MRP[LS]|NDUF[ABS]|ABC[A-G]|ADAMTS|ANKRD|CXCL|RNF|USP"
    r"|SLC\d+A|COL\d+A|C\d+orf|ARHGAP|AKAP|ALDH|CYP)\d"
)
VARIABLE_HEADING = re.compile(
    r"(?i)#?(?:(?:ensembl|entrez|hgnc|majority|tracking|target)[ _.]?)?"
    r"(?:(?:ens)?gene|probe(?:[ _.]?set)?|transcript|protein|mi ?rna|otu|asv|metabolite|id_ref"
    r"|feature(?=[ _.]?id)|locus[ _.]?tag)s?(?:[ _.]?(?:ids?|names?|symbols?))?"
)
# Columns that hold facts and test results about each variable, not one sample's values.
_STATISTIC = (
    r"(?:(?:gene|transcript|effective|exon|sequence) )?(?:length|width)|chr|chrom(?:osome)?|strand"
    r"|gc(?: content)?|entrez.*|(?:\w+ )?id|base ?mean\w*|lfc ?se|log ?cpm|ave ?expr"
    r"|(?:.* )?(?:log ?2? ?(?:fc|fold ?change)|fold ?change|adj p val|padj|fdr|[pq] ?val(?:ue)?"
    r"|peptides?|psms?|coverage|ms ms count|aas)(?: .*)?|number of .*|mol weight.*|mw(?: k?da)?"
    r"|calc pi|score|intensity|ibaq|(?:row )?(?:total|sum|mean|average)"
    r"|(?:row|average) (?:m z|mz|rt|retention time)(?: .*)?"
)
# These could name a sample too, but not in each other's company.
_STATISTICS_TOGETHER = (
    {"start", "end"},
    {"start", "stop"},
    {"stat", "pvalue"},
    {"t", "b", "adj p val"},
    {"f", "logcpm"},
    {"lr", "logcpm"},
)
# Proteomics tools give each sample several measures, of which the first here is the one to use.
_MEASURES = (
    *("lfq intensity ", "reporter intensity corrected ", "intensity ", "ibaq "),
    *("abundances normalized ", "abundance "),
)
_COUNTER_LINE = r"^(?:__[a-z_Q]+|N_(?:unmapped|multimapping|noFeature|ambiguous)|(?:REV|CON)__.*)$"
_DECOY_HEADING = re.compile(r"(?i)reverse|(?:potential.)?contaminant|only.identified.by.site")
_TAXON_HEADING = re.compile(r"(?i)#?(?:taxa|taxon|taxonomy|genus|phylum)(?:[ _.]?(?:ids?|names?))?")
_LEAST_NAMED_ROWS = 50
_LEAST_TAXA = 20
_LEAST_SAMPLES = 3


def naming_evidence(heading: str, labels: pl.Series) -> str | None:
    """Why these row names are beyond doubt those of variables, if they are."""
    spread = labels.gather_every(max(1, len(labels) // 20_000)).drop_nulls()
    if len(spread) >= 10 and spread.str.contains(_ACCESSION).to_numpy().mean() >= 0.8:
        return "its rows have the IDs of genes, proteins or the like"
    families = spread.str.extract(_SYMBOL_FAMILY).drop_nulls()
    if families.str.slice(0, 3).n_unique() >= 4 and 50 * len(families) >= len(spread):
        return "its rows have the names of genes"
    if len(labels) >= _LEAST_NAMED_ROWS and VARIABLE_HEADING.fullmatch(heading.strip()):
        is_list = labels.n_unique() > 0.8 * len(labels)
        return f"its rows are listed by {heading.strip()}" if is_list else None
    return None


def lists_taxa(heading: str, values: NDArray[np.float64]) -> bool:
    """Counts of each taxon are whole and often 0, as its traits are not."""
    if len(values) < _LEAST_TAXA or not _TAXON_HEADING.fullmatch(heading.strip()):
        return False
    filled = values[np.isfinite(values)]
    is_counted = filled.size and (filled >= 0).all() and (filled == np.round(filled)).all()
    return bool(is_counted and np.mean(filled == 0) >= 0.2 and filled.max() > 20)


def is_statistic(names: Sequence[str]) -> NDArray[np.bool_]:
    """Which of the number columns of such a table are no samples."""
    words = [" ".join(re.findall(r"[^\W_]+", name.casefold())) for name in names]
    found = np.array([bool(re.fullmatch(_STATISTIC, word)) for word in words], dtype=bool)
    for company in _STATISTICS_TOGETHER:
        if company.issubset(words):
            found |= np.isin(words, list(company))
    for measure in _MEASURES:
        is_sample = np.array([word.startswith(measure) for word in words], dtype=bool) & ~found
        if is_sample.sum() >= _LEAST_SAMPLES:
            return ~is_sample
    return found


def are_samples(values: NDArray[np.float64]) -> bool:
    """Samples share a scale, as a gene's length, GC share and exon count do not."""
    if values.shape[1] < _LEAST_SAMPLES:
        return False
    sizes = np.abs(np.where(np.isfinite(values), values, np.nan))
    means = np.nansum(sizes.clip(max=1e300), axis=0) / np.count_nonzero(sizes > 0, axis=0).clip(
        min=1
    )
    means = means[means > 0]  # a sample may have failed
    return len(means) > 1 and bool(np.mean(np.abs(np.log10(means / np.median(means))) < 1) > 0.8)


def is_no_variable(labels: pl.Series, flags: dict[str, pl.Series]) -> NDArray[np.bool_]:
    """The lines where a counter sums up unassigned reads, and a search's decoys."""
    found = labels.str.contains(_COUNTER_LINE).fill_null(False)
    for heading, cells in flags.items():
        if _DECOY_HEADING.fullmatch(heading.strip()):
            found |= (cells == "+").fill_null(False)
    return found.to_numpy()
