"""Whole numbers that name a class or a part of the design, told by the column alone."""

import math
import re

import numpy as np

from pca_workbench.analysis.roles import names
from pca_workbench.analysis.roles.evidence import Column
from pca_workbench.analysis.roles.reasons import FEW_LEVELS

_LEGEND = r"(?<![\d.])\d ?[=:] ?[^\W\d]|[^\W\d] ?(?:= ?\d|\(\d\))(?![\d.])"


def is_survey_item(column: Column) -> bool:
    """A survey's "Health status" is no class."""
    return column.on_shared_scale and " " in column.words and not column.has_levels(3)


def is_design_code(column: Column) -> bool:
    """Judges, plots or replicates, numbered from the start with hardly a number skipped."""
    if not names.DESIGN.search(column.words) or column.distinct or column.within(0, 1):
        return False
    if names.PERSON.search(column.words) and column.has_levels(column.count / 2):
        return True
    return column.low in (0, 1) and column.within(0, 1.2 * len(column.level_sizes))


def is_occasion(column: Column) -> bool:
    """Times 1, 2, 3, each of about as many rows."""
    if not (names.CLOCK.search(column.words) and column.low in (0, 1) and _has_few_codes(column)):
        return False
    sizes = column.level_sizes
    return column.span == len(sizes) - 1 and sizes.max() <= 1.5 * sizes.min()


def is_named_as_class(column: Column) -> bool:
    if not names.CLASS.search(column.words) or column.is_amount:
        return False
    if column.among.table.assumed.transpose and not column.within(-1, 100):
        return False  # a protein, such as "Ig kappa chain C region"
    return column.has_levels(min(column.count / 2, max(5 * FEW_LEVELS, column.count / 20)))


def is_loosely_named_as_class(column: Column) -> bool:
    """A `status` of 18 to 75 may be a score."""
    return column.low > 9 and is_named_as_class(column) and not column.has_levels(FEW_LEVELS)


def numbers_units_of_study(column: Column) -> bool:
    if not names.UNIT_OF_STUDY.search(column.words) or column.is_amount or column.on_shared_scale:
        return False
    return column.low in (0, 1) and column.has_levels(min(column.count / 2, 5 * FEW_LEVELS))


def counts_units_of_study(column: Column) -> bool:
    """Years of school or stays in hospital start at 0, and some are far commoner than others."""
    is_named = column.words in ("school", "hospital", "clinic")
    if not (is_named and column.low == 0 and column.span >= 4 and numbers_units_of_study(column)):
        return False
    return bool(column.frequencies.max() > 10 * column.frequencies.min())


def _has_few_codes(column: Column) -> bool:
    if column.count < 12 or column.is_amount:
        return False
    return column.has_levels(min(FEW_LEVELS, column.count / 2))


def _has_codes_at_edge(column: Column) -> bool:
    """In first or last place, and unlike the other columns."""
    if not (column.at_edge and _has_few_codes(column)):
        return False
    among = column.among
    binaries = int((among.whole & (among.high - among.low == 1)).sum())
    is_lone_binary = column.has_levels(2) and binaries == (column.span == 1) and among.width > 4
    return among.codes_are_rare or is_lone_binary


def is_unnamed_class(column: Column) -> bool:
    return column.unnamed and _has_codes_at_edge(column)


def is_listed_in_blocks(column: Column) -> bool:
    if not (column.among.codes_are_rare and _has_few_codes(column)):
        return False
    sizes = column.level_sizes
    in_blocks = np.count_nonzero(np.diff(column.values)) == len(sizes) - 1
    return bool(in_blocks and sizes.min() >= 3 and column.within(0, len(sizes) + column.at_edge))


def leads_blocks(column: Column) -> bool:
    """A first column that numbers plots or genotypes, with their replicates side by side."""
    if not (column.first and column.at_edge and column.count >= 12) or column.is_amount:
        return False
    if column.on_shared_scale or not column.has_levels(column.count / 1.5):
        return False
    sizes = column.level_sizes
    is_even = len(sizes) > 2 and np.mean(sizes == np.median(sizes)) >= 0.7
    return bool(is_even and np.count_nonzero(np.diff(column.values)) == len(sizes) - 1)


def stands_as_class(column: Column) -> bool:
    # In a short table, a rare count is a 0 or a 1 by chance.
    if not (_has_codes_at_edge(column) and (column.among.codes_are_rare or column.count >= 30)):
        return False
    sizes = column.level_sizes
    is_even = sizes.min() > 0.15 * sizes.sum()
    return len(sizes) == 2 or bool(len(sizes) == 3 and column.within(0, 3) and is_even)


def has_legend(column: Column) -> bool:
    """The name explains the codes, as in `smoker (1=yes, 2=no)`. A scale has more of them."""
    is_short = column.low > 0 and column.span <= 3 and not column.on_shared_scale
    return is_short and len(re.findall(_LEGEND, column.name)) > column.span


def is_outcome_flag(column: Column) -> bool:
    is_named = names.OUTCOME.search(column.words) or names.ASSIGNED.search(column.words)
    return is_named and column.within(0, 1) and not column.is_amount


def is_named_as_category(column: Column) -> bool:
    if not names.CATEGORY.search(column.words) or column.on_shared_scale:
        return False
    if column.low == 0:
        return column.is_numbered and not column.thins_out
    # Of many stores or models, a table may have only some.
    is_partial = column.low == 1 and column.span > 5 * FEW_LEVELS and not column.is_measure
    return column.is_numbered or (is_partial and len(column.frequencies) <= len(column.sample) / 4)


def is_balanced(column: Column) -> bool:
    """Groups of one size, or too nearly so for chance."""
    if column.on_shared_scale or not column.is_numbered:
        return False
    if np.std(column.frequencies) > 2 * np.sqrt(np.mean(column.frequencies)):
        return False  # the sample is enough to rule it out
    sizes = column.level_sizes
    free, expected = len(sizes) - 1, sizes.mean()
    # Chi-squared's lower tail near 0. Sizes are whole, so none is nearer than about a half.
    misfit = (np.square(sizes - expected).sum() + free / 4) / expected
    chance = free / 2 * math.log(misfit / 2) - math.lgamma(free / 2 + 1)
    return bool(chance < math.log(0.004))


def is_sorted_in_blocks(column: Column) -> bool:
    """Persons or years, each with its rows. A sorted measurement has few rows at its ends."""
    if column.count < 12 or column.is_measure or column.on_shared_scale or not column.rises:
        return False
    sizes = column.level_sizes
    if len(sizes) < 4 or np.median(sizes) < 2:
        return False
    is_even = np.mean(sizes == np.median(sizes)) >= 0.7 or sizes.min() >= max(3, sizes.max() / 2.5)
    return bool(is_even or (column.is_numbered and column.low == 1 and len(sizes) > FEW_LEVELS))


def is_numbered_as_met(column: Column) -> bool:
    """Each new value is the next number, wherever the rows of the earlier ones come."""
    if column.low != 1 or column.span < 7 or not column.is_numbered or column.on_shared_scale:
        return False
    if column.glance[0] != 1 or column.glance[:5].max() > 6:
        return False
    steps = np.diff(np.maximum.accumulate(column.values))
    is_in_turn = int(np.count_nonzero(steps == 1)) >= 0.9 * column.span
    # A sorted count rises in the same way.
    return is_in_turn and not (column.rises and (column.thins_out or column.is_humped))


def mirrors_text(column: Column) -> bool:
    """Each number goes with one word of a text column, and each word with one number."""
    if not column.is_numbered:
        return False
    among = column.among
    numbers = among.sample([column.index])[:, 0]
    for text in among.table.text.values():
        if len(column.frequencies) <= len(text.levels) <= column.span + 1:
            words = text.codes[among.sampled_rows]
            both = ~np.isnan(numbers) & (words >= 0)
            pairs = len(np.unique(words[both] * (column.span + 1) + numbers[both]))
            if pairs == len(column.frequencies) == len(np.unique(words[both])):
                return True
    return False


def has_many_codes(column: Column) -> bool:
    """Many numbers from the start: the last as common as the first, or each as it happens."""
    if not (column.is_terse and column.span >= FEW_LEVELS and column.is_numbered):
        return False
    if column.on_shared_scale or column.high in (99, 100) or column.among.is_mostly_flat:
        return False
    if column.is_among_counts:
        return False
    thirds = np.histogram(column.sample, 3, (column.low - 0.5, column.high + 0.5))[0]
    is_jagged = len(column.words) <= 4 and column.span < 3 * FEW_LEVELS and not column.has_one_peak
    return is_jagged or bool(min(thirds[0], thirds[2]) > 0.6 * thirds.max())


def _may_be_codes(column: Column) -> bool:
    """A few numbers from the start, under a name that does not tell, and unlike the others."""
    among = column.among
    if not (column.is_terse and column.span < FEW_LEVELS and column.is_numbered):
        return False
    is_count = column.is_among_counts or (column.low == 0 and among.few_valued.mean() > 0.5)
    shares_scale = np.count_nonzero(among.few_valued & (among.high == column.high)) >= 3
    return not (is_count or shares_scale or column.count < 20)


def is_one_or_two(column: Column) -> bool:
    return column.high == 2 and column.low == 1 and _may_be_codes(column) and not column.thins_out


def is_shapeless(column: Column) -> bool:
    """Counts thin out and grades gather in the middle, but codes are as common as they happen."""
    if not _may_be_codes(column) or column.among.is_mostly_flat:
        return False
    return not (column.thins_out or column.is_humped)
