"""Coordinates, which say where a row is and not what it is like."""

from collections.abc import Mapping

import numpy as np

from pca_workbench.analysis.roles import names
from pca_workbench.analysis.roles.evidence import Column

_AXES = (("x", "y"), ("e", "n"), ("east", "north"), ("este", "norte"), ("est", "nord"))
_OTHER_AXIS = {one: other for pair in _AXES for one, other in (pair, pair[::-1])}
_OTHER_END = {"start": "end", "end": "start", "from": "to", "to": "from"}


def is_coordinate(column: Column) -> bool:
    if column.is_amount:
        return False
    if names.COORDINATE.search(column.words):
        return True
    # "Long" and "lat" are also short for length and latency, unless they come as a pair.
    pair = (names.LATITUDE, names.LONGITUDE)
    return (
        any(pattern.search(column.words) for pattern in pair)
        and column.within(-180, 360)
        and all(any(map(pattern.search, column.among.leading_words)) for pattern in pair)
    )


def _partner(column: Column, others: Mapping[str, str]) -> Column | None:
    """The column whose name is this one's with the other word: `start_y` for `start_x`."""
    words, among = column.words.split(), column.among
    for place, word in enumerate(words):
        if other := others.get(word):
            name = " ".join([*words[:place], other, *words[place + 1 :]])
            if name in among.leading_words:
                return Column(among, among.leading_words.index(name))
    return None


def _is_far_from_origin(column: Column) -> bool:
    return column.low > max(10_000, column.span / 2)


def is_one_of_two_axes(column: Column) -> bool:
    """Two axes of a map or a picture. Those of a sensor or a gem have names, or vary together."""
    if not (other := _partner(column, _OTHER_AXIS)):
        return False
    if _is_far_from_origin(column) and _is_far_from_origin(other):
        return True
    if not names.AXIS.fullmatch(column.words) or (column.whole and column.span == 1):
        return False
    # With y first, they are a response and its predictor.
    is_in_order = (column.index < other.index) == (column.words < other.words)
    return is_in_order and abs(_correlation(column, other)) < 0.9


def is_axis_of_map(column: Column) -> bool:
    """Plain `X` and `Y` are beyond doubt far from 0, or beside a word for a place."""
    is_plain = " " in column.words or _is_far_from_origin(column)
    return names.AXIS.fullmatch(column.words) and is_plain and is_one_of_two_axes(column)


def is_end_of_interval(column: Column) -> bool:
    """From and to, down a drill hole or along a chromosome."""
    other = _partner(column, _OTHER_END) if column.words.count(" ") < 2 else None
    return other is not None and _correlation(column, other) > 0.995


def _correlation(column: Column, other: Column) -> float:
    """NaN where too few rows have both."""
    pair = column.among.sample([column.index, other.index])
    pair = pair[~np.isnan(pair).any(axis=1)].clip(-1e100, 1e100)
    if len(pair) < 12 or not pair.std(axis=0).all():
        return np.nan
    return float(np.asarray(np.corrcoef(pair.T))[0, 1])


def _are_degrees(latitude: Column, longitude: Column) -> bool:
    """Far more decimals than the narrow range of a measurement would be given."""
    pair = (latitude, longitude)
    if not (latitude.within(-90, 90) and longitude.within(-180, 180)):
        return False
    if not all(abs(part.low) > max(2, 4 * part.span) for part in pair):
        return False
    among = latitude.among
    return all(among.is_precise[part.index] for part in pair) and among.is_precise.sum() == 2


def _are_metres(easting: Column, northing: Column) -> bool:
    is_narrow = northing.span < northing.low / 10 and easting.span < easting.low
    return is_narrow and easting.within(1.6e5, 8.4e5) and northing.within(1e6, 1e7)


def looks_like_coordinate(column: Column) -> bool:
    """Under any names, two neighbours that can hardly be anything but degrees or UTM metres."""
    among = column.among
    if column.count < 12 or among.width < 4 or column.is_measure:
        return False
    beside = [
        Column(among, i) for i in (column.index - 1, column.index + 1) if 0 <= i < among.width
    ]
    pairs = [
        pair
        for other in beside
        if not other.is_measure
        for pair in ((column, other), (other, column))
    ]
    return any(_are_degrees(*pair) or _are_metres(*pair) for pair in pairs)
