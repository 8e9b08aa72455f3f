"""A profile of some rows, drawn to fit a narrow column."""

from html import escape

import streamlit as st

from pca_workbench.analysis.rows.traits import Profile, Trait
from pca_workbench.figures import theme

FULL_BAR = 2.5  # standard deviations
_NUMBER = "text-align:right;white-space:nowrap;padding:3px 0 3px 10px;vertical-align:top"


def show_profile(profile: Profile, who: str = "These", most: int = 8) -> None:
    """The strongest traits, with the others folded away. `who` heads the chosen rows' figures."""
    first, others = profile.traits[:most], profile.traits[most:]
    if not first:
        return
    html = _table(first, profile.count, who)
    if others:
        html += (
            f'<details><summary style="opacity:.7;cursor:pointer">{len(others):,} weaker'
            f"</summary>{_table(others, profile.count, who)}</details>"
        )
    st.html(f'<div class="pca-profile" style="font-size:.85rem">{html}</div>')


def _table(traits: tuple[Trait, ...], count: int, who: str) -> str:
    heads = "".join(f'<th style="{_NUMBER}">{escape(head)}</th>' for head in (who, "The rest"))
    lines = "".join(_line(trait, count) for trait in traits)
    return (
        '<table style="width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums">'
        f'<tr style="opacity:.7"><td></td>{heads}</tr>{lines}</table>'
    )


def _line(trait: Trait, count: int) -> str:
    inside, outside = trait.figures
    partial = f" <small>(known for {trait.known:,})</small>" if trait.known < 0.9 * count else ""
    bar = (
        f'<div style="height:3px;border-radius:2px;width:{min(abs(trait.size) / FULL_BAR, 1):.0%};'
        f'background:{theme.PRIMARY if trait.size > 0 else theme.ALERT}"></div>'
    )
    return (
        f'<tr title="{trait.size:+.2f} standard deviations from the rest">'
        f'<td style="width:100%;padding:3px 0;overflow-wrap:anywhere">{escape(trait.name)}'
        f'{partial}{bar}</td><td style="{_NUMBER};font-weight:600">{escape(inside)}</td>'
        f'<td style="{_NUMBER};opacity:.7">{escape(outside)}</td></tr>'
    )
