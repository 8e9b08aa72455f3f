"""Counters, rankings and IDs: numbers that name a row."""

import numpy as np

from pca_workbench.analysis.roles import names
from pca_workbench.analysis.roles.evidence import WIDE, Column


def holds_row_names(column: Column) -> bool:
    table = column.among.table
    has_header = len(table.unnamed) < len(table.columns) / 2
    return column.unnamed and has_header and column.name == table.columns[0] and column.distinct


def numbers_every_row(column: Column) -> bool:
    # In a tiny table, 1, 2, 3 is as likely to be a measurement.
    enough = column.count >= (6 if column.low in (0, 1) else 12)
    is_packed = column.span == column.count - 1 and not column.on_shared_scale
    return enough and is_packed and column.distinct


def is_ranking(column: Column) -> bool:
    """Ties make a ranking pause, and deleted rows leave holes in it."""
    if not names.RANK.search(column.words) or column.on_shared_scale or column.count < 12:
        return False
    return column.within(0, 1.2 * column.count) and not column.has_levels(0.85 * column.count)


def counts_up(column: Column) -> bool:
    if column.count < (6 if column.first else 12) or not column.rises:
        return False
    # One that starts elsewhere may be a sorted age or temperature.
    share = 0.85 if column.low in (0, 1) or column.unnamed else 1
    return bool(np.mean(np.diff(column.values) == 1) >= share)


def counts_in_cycles(column: Column) -> bool:
    """Ranks within each contest are a result, and are asked about as such."""
    return column.cycles and not names.RANK.search(column.words)


def runs_on(column: Column) -> bool:
    """Tickets and invoices: large numbers that creep up, with holes and hardly a repeat."""
    is_narrow = column.span < min(column.low / 10, 50 * column.count)
    if not (is_narrow and column.alone_between(column.low, column.low + column.span)):
        return False
    return column.rises and not column.has_levels(0.85 * column.count)


def is_identifier(column: Column) -> bool:
    count, words = column.count, column.words
    is_named = names.ID.search(words) or names.NUMBERED.search(words)
    is_numbered = (
        names.ID_IF_DISTINCT.search(words) and column.span < (2 if " " in words else 3) * count
    )
    # Measurements packed this densely would repeat a value.
    is_dense = count >= 30 and count - 1 <= column.span < count**2 / 20
    is_dense = is_dense and not column.on_shared_scale
    is_dense = is_dense and (column.among.width <= WIDE or column.first)
    return bool((is_named and not column.is_amount) or is_numbered or is_dense) and column.distinct


def is_serial_number(column: Column) -> bool:
    """With no name to go by: long numbers that lead each row, seldom repeat and dwarf the rest."""
    if not (column.first and column.unnamed and column.count >= 12):
        return False
    rest = np.fmax(np.abs(column.among.low[1:]), np.abs(column.among.high[1:]))
    least = max(1e4, 50 * float(np.fmax.reduce(rest, initial=0)))
    return bool(np.median(column.values) > least) and not column.has_levels(0.85 * column.count)


def is_named_as_code(column: Column) -> bool:
    is_amount = column.is_amount and "serial" not in column.words
    return bool(names.ID.search(column.words)) and not is_amount


def may_be_identifier(column: Column) -> bool:
    if names.NUMBERED.search(column.words):
        return not column.is_amount
    # Long numbers that differ only in their last digits.
    is_long = column.count >= 12 and column.low >= max(1e5, 20 * column.span)
    is_long = is_long and column.alone_between(column.low, column.low + column.span)
    is_named = (column.first or column.count >= 30) and names.ID_IF_DISTINCT.search(column.words)
    return bool(is_long or is_named) and column.distinct


def is_named_after_entity(column: Column) -> bool:
    """`firm`, `flight no` or `cod_mun`, whatever the numbers."""
    if column.within(0, 1) or column.count < 12 or column.on_shared_scale:
        return False
    if names.ENTITY_NUMBER.search(column.words) or names.GLUED_ID.search(column.words):
        return True
    if column.is_measure:
        return False
    return bool(names.CODE_OF.search(column.words) or names.ENTITY.fullmatch(column.words))


def _recurs(column: Column) -> bool:
    """Far more often than so wide a range of measurements would."""
    levels = len(column.frequencies)
    return 5 <= levels <= min(len(column.sample) / 3, column.span / 3)


def is_recurring_number(column: Column) -> bool:
    """`FL_NUM` names flights, where `seed number` counts seeds."""
    is_named = names.ENDS_IN_NUMBER.search(column.words) and " per " not in column.words
    return is_named and column.low >= 100 and _recurs(column)


def leads_in_order(column: Column) -> bool:
    """The table's very first column, with a higher whole number in every row."""
    is_first = column.name == column.among.table.columns[0] and column.among.width > 3
    is_packed = column.count >= 12 and column.span < 20 * column.count
    return is_first and is_packed and not column.is_measure and column.rises and column.distinct


def may_be_long_code(column: Column) -> bool:
    """Numbers of one length that recur and are not rounded, as those of districts or goods."""
    if column.low < 1000 or len(f"{column.low:.0f}") != len(f"{column.high:.0f}"):
        return False
    if not (column.is_terse and column.alone_between(column.low, column.high)):
        return False
    return _recurs(column) and np.mean(column.sample % 5 == 0) < 0.6
