"""Controls for how the numbers are prepared: one question, then the steps in their order."""

from typing import Any

import streamlit as st

from pca_workbench.analysis.diagnostics.offers import OFFER_CODES
from pca_workbench.analysis.diagnostics.spectra import LEAST_POINTS
from pca_workbench.analysis.preparation.derivative import NARROWEST, WIDEST
from pca_workbench.analysis.preparation.presets import FIELDS, kind_of, steps_for
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.settings import MISSING_NAMES, SCALE_NAMES, Settings
from pca_workbench.notes import shortened
from pca_workbench.reading import Table
from pca_workbench.ui import controls, session, show

COLUMN_PIXELS = 285  # three fit on a laptop, and one on a phone
SCALE_HINTS = {
    "standard": "Every column gets an equal say, whatever its unit. Right for most tables.",
    "center": "Columns that vary more count more. For one shared unit, as in pixels or spectra.",
    "robust": "Like standardising, but a few extreme values do not set a column's scale.",
    "pareto": "Halfway between the first two. Usual in metabolomics.",
}
CHANGES = {"none": "Values as they are", "difference": "Differences", "percent": "Percent changes"}
NORMALISATIONS = {
    "none": "No adjustment",
    "total": "Same total (sequencing depth)",
    "median": "Same median",
    "quotient": "Median ratio to a typical row (PQN)",
}
LOG_KINDS = {
    "plain": "Plain, to base 10",
    "counts": "For counts: low ones are damped",
    "ratio": "Centred log-ratio",
}
DERIVATIVES = {0: "None", 1: "First", 2: "Second"}


def gap_method(**options: Any) -> None:
    in_use = session.settings().missing
    controls.choose(
        "Gaps",
        {way: name for way, name in MISSING_NAMES.items() if way != "iterative" or way == in_use},
        help="Estimating uses the correlations between columns, and usually comes closest to the "
        "missing value.",
        **controls.setting("missing"),
        **options,
    )


def choices(table: Table, result: Result | None) -> None:
    settings = session.settings()
    _question(table, settings)
    if result:
        show.notes((note for note in result.notes if note.code in OFFER_CODES), "offer")
    steps = st.container(horizontal=True, gap="medium")
    first, second, third = (steps.container(width=COLUMN_PIXELS) for _ in range(3))
    with first:
        _amounts(table, settings)
    with second:
        gap_method()
        _curves(table, settings)
        _most_variable(settings)
    with third:
        _scaling(result)
    if result:
        recipe, measured = result.fit.model.recipe, result.fit.selection.measured
        own = [*(measured.notes if measured is not table else ()), *recipe.notes()]
        codes = {note.code for note in own} | {"skewed-column", "dominant-column"}
        show.notes(note for note in result.notes if note.code in codes)


def _question(table: Table, settings: Settings) -> None:
    kind = kind_of(settings)
    st.radio(
        "**What kind of table is this?**",
        list(FIELDS),
        format_func=lambda kind: FIELDS[kind].name,
        horizontal=True,
        help="The answer sets the steps below, which you can then change one by one.",
        **controls.bound("kind", kind, lambda new: session.change(**steps_for(new, table))),
    )
    as_set = settings == settings.changed(**steps_for(kind, table))
    show.caption(FIELDS[kind].about if as_set else "The steps are as set below, in this order.")


def _amounts(table: Table, settings: Settings) -> None:
    controls.choose(
        "Changes over time",
        CHANGES,
        help="Each value becomes its change since the date before, within each country, shop or "
        "other entity. The first date has no change, and is left out.",
        **controls.setting("change"),
    )
    controls.choose(
        "Adjust each row's level",
        NORMALISATIONS,
        help="Removes differences in how much of each sample was measured. The median ratio is "
        "not misled by a few very abundant features, as a total can be.",
        **controls.setting("normalise"),
    )
    st.toggle(
        "Take the logarithm of every feature",
        help="For amounts that span orders of magnitude, such as incomes or gene counts.",
        **controls.bound("log", settings.log, lambda on: session.change(log=on, log_kind="plain")),
    )
    if settings.log:
        controls.choose("Kind of logarithm", LOG_KINDS, **controls.setting("log_kind"))
        return
    listed = table.number_columns[: controls.MOST_LISTED_COLUMNS]
    st.multiselect(
        "Or only of these",
        list(dict.fromkeys([*listed, *settings.log_columns])),
        format_func=lambda name: shortened(name, 200),
        **controls.bound(
            "logged",
            list(settings.log_columns),
            lambda names: session.change(log_columns=tuple(names)),
        ),
    )


def _curves(table: Table, settings: Settings) -> None:
    st.toggle(
        "Normalise each row (SNV)",
        help="For spectra: removes each sample's own baseline and brightness, so that only the "
        "shape of its curve counts.",
        **controls.setting("snv"),
    )
    if not (settings.snv or settings.derivative or len(table.columns) >= LEAST_POINTS):
        return
    order = settings.derivative if settings.derivative in DERIVATIVES else 0
    with st.container(horizontal=True, wrap=False):
        controls.choose(
            "Derivative",
            DERIVATIVES,
            help="For spectra (Savitzky-Golay): the first removes a flat baseline, and the second "
            "a sloping one too.",
            **controls.bound("derivative", order, lambda new: session.change(derivative=new)),
        )
        if order:
            window = min(max(settings.derivative_window, NARROWEST), WIDEST)
            st.number_input(
                "Window",
                NARROWEST,
                WIDEST,
                step=2,
                help="An odd number of points. A wider window smooths more.",
                **controls.bound(
                    "window", window, lambda new: session.change(derivative_window=new | 1)
                ),
            )


def _most_variable(settings: Settings) -> None:
    st.number_input(
        "Keep only the most variable",
        min_value=2,
        value=None,
        step=100,
        placeholder="All features",
        help="Among thousands of features, most add only noise. Empty the box to use all.",
        **controls.bound(
            "most-variable",
            max(2, settings.most_variable) if settings.most_variable else None,
            lambda count: session.change(most_variable=count),
        ),
    )


def _scaling(result: Result | None) -> None:
    if result and result.fit.variables.categories:
        show.notice(
            "Numbers are standardised while categories take part, so that every variable has an "
            "equal say. The other steps apply to the number columns only."
        )
        return
    st.radio(
        "Scaling",
        list(SCALE_NAMES),
        format_func=SCALE_NAMES.__getitem__,
        captions=[SCALE_HINTS[scale] for scale in SCALE_NAMES],
        **controls.setting("scale"),
    )
