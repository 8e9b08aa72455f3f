"""What a component stands for: in a sentence, at each end of its axis, and as a name."""

import re
from collections import Counter

import numpy as np

from pca_engine import Matrix
from pca_workbench.analysis.arrays import Rows
from pca_workbench.analysis.cache import once
from pca_workbench.analysis.diagnostics.images import pixel_grid
from pca_workbench.analysis.diagnostics.ordered import is_ordered
from pca_workbench.analysis.diagnostics.spectra import axis_places, stretches, whole_span
from pca_workbench.analysis.fitting.variables import Variables
from pca_workbench.analysis.result import Result
from pca_workbench.notes import listed, shortened, shortened_apart

NOTABLE = 0.5  # of the largest weight
MOST_NAMED = 3
END_WIDTH = 21
_SHAPES = ("level", "slope", "curvature")
_REGIONS = (
    *("top left", "top", "top right"),
    *("left", "centre", "right"),
    *("bottom left", "bottom", "bottom right"),
)


class _Component:
    """Features are picked by their weight, which in unscaled data differs from correlation."""

    def __init__(self, result: Result, component: int) -> None:
        self.fit, self.weights = result.fit, result.weights([component])[:, 0]
        self.grid = pixel_grid(self.fit) if result.settings.images else None
        self.places = axis_places(self.fit)
        strengths = np.abs(self.weights)
        self.notable = strengths >= NOTABLE * strengths.max()
        self.order = self.strongest_first(self.notable)
        self.sign = np.sign(self.weights[self.order[0]])
        self.is_value = np.arange(len(strengths)) >= len(self.fit.variables.numbers)
        self.is_change = self.fit.settings.change != "none"
        self.shape = _shape(result, component)
        self.together = self.sign * result.correlations([component])[:, 0] > 0.3

    def feature(self, index: int) -> str:
        name = self.fit.features[index]
        return f"change in {name}" if self.is_change and not self.is_value[index] else name

    def strongest_first(self, members: np.ndarray) -> Rows:
        strengths = np.abs(self.weights[members]).round(12)
        return np.flatnonzero(members)[np.argsort(-strengths, kind="stable")]

    @property
    def top_share(self) -> float:
        return float(self.weights[self.order[0]] ** 2)

    @property
    def is_level(self) -> bool:
        opposed = (self.notable & (self.sign * self.weights < 0)).any()
        return bool(self.together.mean() >= 0.9 and not opposed)

    def side(self, sign: float) -> np.ndarray:
        return self.notable & (sign * self.weights > 0)

    def stretch(self, sign: float) -> str | None:
        """Where on a spectrum the component pulls this way."""
        if self.places is None or not (on := self.side(sign) & ~np.isnan(self.places)).any():
            return None
        return stretches(self.places, sign * self.weights, on)

    def peak(self, sign: float) -> str | None:
        """The one unbroken stretch around the strongest weight."""
        if self.places is None or not (on := self.side(sign) & ~np.isnan(self.places)).any():
            return None
        runs = np.cumsum(~on)
        around = on & (runs == runs[self.strongest_first(on)[0]])
        return stretches(self.places, sign * self.weights, around)

    def names(self, members: np.ndarray, most: int = MOST_NAMED) -> str:
        order = self.strongest_first(members)
        # "and 1 more" takes as much room as the name would.
        most += len(order) == most + 1
        names = shortened_apart([self.feature(index) for index in order[:most]])
        if len(order) > 5 * MOST_NAMED:
            return f"{len(order):,} features, led by {listed(names)}"
        return listed(names + [""] * (len(order) - len(names)), most)


_component = once(_Component)


def _shape(result: Result, component: int) -> str | None:
    """Along ordered features, the first components often cross zero never, once and twice."""
    if (
        component >= len(_SHAPES)
        or axis_places(result.fit) is not None
        or not is_ordered(result.fit)
    ):
        return None
    for crossings, weights in enumerate(result.weights(range(component + 1)).T):
        clear = weights[np.abs(weights) > 0.1 * np.abs(weights).max()]
        if np.count_nonzero(np.diff(clear > 0)) != crossings:
            return None
    return _SHAPES[component]


def described(result: Result, component: int) -> str:
    one, title = _component(result, component), result.axis_title(component)
    if one.top_share > 0.85 and not one.is_value[one.order[0]]:
        name = shortened(one.feature(one.order[0]))
        extent = "almost entirely" if one.top_share > 0.95 else "mostly"
        return f"{title} is {extent} {name}{', reversed' if one.sign < 0 else ''}."
    if one.grid:
        return _of_picture(title, one.grid.patterns(one.weights[None])[0])
    if one.is_level:
        return _of_level(one, title)
    clauses = []
    if one.shape:
        title = f"{title} is the {one.shape}: it"
    for sign in (one.sign, -one.sign):
        verb, level = ("rises", "high") if sign > 0 else ("falls", "low")
        numbers, values = one.side(sign) & ~one.is_value, one.side(sign) & one.is_value
        if stretch := one.stretch(sign):
            clauses.append(f"{verb} with the values at {stretch}")
        elif numbers.any():
            clauses.append(f"{verb} with {one.names(numbers)}")
        if values.any():
            clauses.append(f"is {level} for {one.names(values, 2)}")
    if len(clauses) > 2:
        return f"{title} {'; '.join(clauses[:-1])}; and {clauses[-1]}."
    return f"{title} {', and '.join(clauses)}."


def _of_level(one: _Component, title: str) -> str:
    move, width = "rise" if one.sign > 0 else "fall", len(one.weights)
    nearly = "" if one.together.all() else "nearly "
    if one.places is not None:
        span = whole_span(one.places)
        return f"{title} is the overall level: {nearly}all values across {span} {move} with it."
    if width <= MOST_NAMED:
        names = one.names(np.ones(width, dtype=bool))
        return f"{title} is an overall level: {names} {move} with it."
    leaders = [one.feature(index) for index in one.order[:MOST_NAMED]]
    return (
        f"{title} is an overall level: {nearly}all {width:,} features {move} with it, "
        f"led by {listed(shortened_apart(leaders))}."
    )


def leading_variables(result: Result, component: int) -> str:
    """What rows that differ on it differ in: `tenure, charges and contract`."""
    one = _component(result, component)
    if one.grid:
        return "the shape of their pictures"
    if one.is_change:
        return f"their changes in {listed(shortened_apart(_variables(one)[:MOST_NAMED]))}"
    if one.places is not None and one.is_level:
        return f"their overall level across {whole_span(one.places)}"
    if stretch := one.stretch(one.sign):
        return f"their values at {stretch}"
    names, count = _variables(one), len(one.fit.variables)
    if one.is_level and count == len(names) <= MOST_NAMED:
        return f"the overall level of {listed(shortened_apart(names))}"
    if one.is_level and count > 2 * MOST_NAMED:
        nearly = "" if one.together.all() else "nearly "
        return f"their overall level of {nearly}all {count:,} features"
    return listed(shortened_apart(names[:MOST_NAMED]))


def _variables(one: _Component) -> list[str]:
    variables = one.fit.variables
    shares = variables.summed(np.square(one.weights)).round(12)
    notable = np.flatnonzero(shares >= NOTABLE**2 * shares.max())
    order = notable[np.argsort(-shares[notable], kind="stable")[: 2 * MOST_NAMED]]
    return [variables.names[index] for index in order]


def ends(result: Result, component: int) -> tuple[list[str], list[str]]:
    """What the rows at the low and at the high end are like, in up to two short phrases each."""
    one = _component(result, component)
    return ([], []) if one.grid else (_end(one, -1), _end(one, 1))


def _end(one: _Component, end: int) -> list[str]:
    def level(sign: float) -> str:
        return "higher" if sign * end > 0 else "lower"

    if spans := [(sign, span) for sign in (one.sign, -one.sign) if (span := one.peak(sign))]:
        return [f"{level(sign)} at {span}" for sign, span in spans]
    # A value lies at one end only, so the other end names those that lie there, however weak.
    here = one.is_value & (end * one.weights > 0)
    here &= np.abs(one.weights) >= NOTABLE * np.abs(one.weights[here]).max(initial=0)
    told = (one.notable & ~one.is_value) | (here if (one.notable & one.is_value).any() else False)
    order = one.strongest_first(told)[:2]
    names = [one.feature(index) for index in order]
    return [
        brief_name(one.fit.variables, index, name)
        if one.is_value[index]
        else f"{level(one.weights[index])} {short}"
        for index, name, short in zip(order, names, shortened_apart(names, END_WIDTH), strict=True)
    ]


def brief_name(variables: Variables, feature: int, name: str) -> str:
    """Where room is short, a category's value stands alone if it is long enough to speak."""
    value = variables.values[feature] or ""
    speaks = len(name) > END_WIDTH and len(value) > 5 and not value[0].isdigit()
    return value if speaks else name


def suggested_name(result: Result, component: int) -> str:
    """A word that its leading variables share, or else the foremost of them."""
    one = _component(result, component)
    if one.grid:
        return ""
    if one.shape:
        return one.shape.capitalize()
    if one.is_level and len(one.weights) > MOST_NAMED:
        return "Overall level"
    if stretch := one.stretch(one.sign):
        return shortened(stretch, 30)
    names = _variables(one)
    everywhere = set.intersection(*(set(_words(name)) for name in one.fit.variables.names[:50]))
    counts = Counter(
        w for name in names for w in dict.fromkeys(_words(name)) if w not in everywhere
    )
    word, count = next(iter(counts.most_common(1)), ("", 0))
    if count >= max(2, 0.6 * len(names)):
        name = word if len(word) > 2 else f"{word} items"
    else:
        name = names[0].replace("_", " ")
    return shortened(name[:1].upper() + name[1:], 30)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _of_picture(title: str, picture: Matrix) -> str:
    thirds = (np.arange(len(picture)) + 0.5) * 3 // len(picture)
    regions = (3 * thirds[:, None] + thirds).astype(int).ravel()
    sums = np.bincount(regions, weights=picture.ravel())
    sides = [
        f"{word} at the {_REGIONS[side.argmax()]}"
        for word, side in (("highest", sums), ("lowest", -sums))
        if side.max() >= 0.3 * np.abs(sums).max()
    ]
    return f"{title} is a pattern of pixels, {' and '.join(sides)} of the picture."
