"""A made-up table for business: yearly reviews of suppliers that do not exist."""

import numpy as np

from pca_workbench.reading import Table, Text

YEARS = range(2019, 2025)
STEMS = ("Alder", "Birch", "Cedar", "Elm", "Hazel", "Larch", "Maple", "Oak", "Rowan", "Yew")
ENDINGS = ("brook", "field", "gate", "holm", "ridge")
SECTORS = ("Metals", "Plastics", "Electronics", "Paper")
REGIONS = ("Europe", "Asia", "Americas")
CONTRACTS = ("Long-term", "Yearly", "Spot")

# Four kinds of supplier: partners, careful but slow, quick but sloppy, and struggling.
# Each has its quality, speed and thrift, and its odds of each region and contract.
KINDS = np.array([[1.3, 1.3, 0.7], [0.9, -0.9, -0.6], [-0.9, 0.9, 0.7], [-1.4, -1.4, -0.7]])
KIND_REGIONS = [[0.6, 0.3, 0.1], [0.8, 0.1, 0.1], [0.05, 0.85, 0.1], [0.1, 0.2, 0.7]]
KIND_CONTRACTS = [[0.85, 0.15, 0], [0.4, 0.5, 0.1], [0.1, 0.5, 0.4], [0, 0.2, 0.8]]
MOVES = {3: 0, 4: 1, 6: 3}  # supplier -> the kind that it turns into over the years
DISRUPTED_YEAR = 2021

# The usual value, its relative spread, its decimals, and how it follows the three strengths.
INDICATORS = {
    "Audit score": (74, 0.08, 0, (1, 0, 0)),
    "Defects per 1,000": (12, 0.35, 1, (-1, 0, 0)),
    "Returns %": (2.2, 0.3, 1, (-0.9, -0.2, 0)),
    "On-time %": (85, 0.04, 1, (0.25, 0.9, 0)),
    "Days to deliver": (24, 0.28, 0, (0, -1, 0)),
    "Hours to reply": (16, 0.3, 0, (-0.1, -0.95, 0)),
    "Price index": (100, 0.08, 0, (0, 0.1, -1)),
    "Days of credit": (45, 0.2, 0, (0, 0, 0.9)),
}
LOWER_IS_BETTER = (
    "Defects per 1,000",
    "Returns %",
    "Days to deliver",
    "Hours to reply",
    "Price index",
)
SPEND = "Yearly spend"


def supplier_table() -> Table:
    """Always the same 50 suppliers, each in every year."""
    rng = np.random.default_rng(7)
    count, years = len(STEMS) * len(ENDINGS), np.array(YEARS)
    kinds = np.arange(count) % len(KINDS)
    sectors = rng.choice(SECTORS, count)
    names = rng.permutation([stem + ending for stem in STEMS for ending in ENDINGS])
    describing = {
        "Supplier": names.tolist(),
        "Region": [str(rng.choice(REGIONS, p=KIND_REGIONS[kind])) for kind in kinds],
        "Contract": [str(rng.choice(CONTRACTS, p=KIND_CONTRACTS[kind])) for kind in kinds],
        "Sector": sectors.tolist(),
    }
    strengths = _strengths(kinds, years, rng).reshape(-1, KINDS.shape[1])
    numbers = {"Year": np.tile(years, count).astype(float)}
    for name, (usual, spread, decimals, follows) in INDICATORS.items():
        level = strengths @ follows + rng.normal(0, 0.28, len(strengths))
        numbers[name] = (usual * np.exp(spread * level)).round(decimals)
    sizes = np.repeat(rng.normal(0, 0.5, count), len(years)) + 0.35 * strengths[:, 0]
    numbers[SPEND] = (600_000 * np.exp(sizes + rng.normal(0, 0.1, len(sizes)))).round(-3)
    text = {name: Text.of(np.repeat(own, len(years)).tolist()) for name, own in describing.items()}
    columns = ("Supplier", "Year", "Region", "Contract", "Sector", *INDICATORS, SPEND)
    return Table(columns, np.array(list(numbers.values())).T, tuple(numbers), text)


def _strengths(kinds: np.ndarray, years: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """(suppliers, years, 3). Each drifts a little, a few change kind, and one year is slow."""
    shape = (len(kinds), len(years), KINDS.shape[1])
    strengths = KINDS[kinds, None] + rng.normal(0, 0.24, (shape[0], 1, shape[2]))
    strengths = strengths + rng.normal(0, 0.09, shape).cumsum(axis=1)
    for supplier, kind in MOVES.items():
        strengths[supplier] += np.linspace(0, KINDS[kind] - KINDS[kinds[supplier]], len(years))
    strengths[:, years == DISRUPTED_YEAR, 1] -= 0.35
    return strengths
