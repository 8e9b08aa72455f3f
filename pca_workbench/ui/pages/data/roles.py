"""The table in which every column's role is seen and changed."""

from typing import get_args

import pandas as pd
import streamlit as st

from pca_workbench.analysis.result import Result
from pca_workbench.analysis.roles.assign import assigned_roles
from pca_workbench.analysis.settings import Role
from pca_workbench.notes import counted
from pca_workbench.reading import Table
from pca_workbench.ui import controls, session, show

ROLES = get_args(Role)
MEANINGS = (
    "**feature**: goes into the PCA, text as categories · **category**: number codes that go in "
    "as categories · **group**: colours the points · **label**: names each row · "
    "**supplementary**: compared with the components, but does not shape them · **ignore**: left "
    "out. Double-click a role to change it."
)


def editor(table: Table, result: Result | None) -> None:
    roles = result.fit.selection.roles if result else assigned_roles(table, session.settings())
    st.caption(MEANINGS)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = st.text_input(
            "Find columns",
            placeholder="part of a name",
            width=260,
            **controls.local("column-search"),
        )
        shown = [name for name in table.columns if search.strip().casefold() in name.casefold()]
        st.selectbox(
            f"Give the {counted(len(shown), 'column')} below the role",
            ROLES,
            index=None,
            disabled=not shown,
            width=260,
            **controls.bound(
                "role-for-all", None, lambda role: session.change(roles=dict.fromkeys(shown, role))
            ),
        )

    frame = pd.DataFrame(
        [(name, *map(str, roles[name])) for name in shown], columns=["Column", "Role", "Why"]
    )
    # The editor draws its edits over the data, so it restarts if roles change any other way.
    state, chosen = st.session_state, session.settings().roles
    if state.get("roles-edited") != chosen:
        state["roles-edited"], state["roles-restarts"] = chosen, state.get("roles-restarts", 0) + 1
    key = session.key(f"roles-{state['roles-restarts']}-{search}")

    def store() -> None:
        edits = {shown[int(row)]: cells["Role"] for row, cells in state[key]["edited_rows"].items()}
        session.change(roles=edits)
        # A second label takes the role from the first, which the editor must then show.
        plain = "label" not in edits.values()
        state["roles-edited"] = session.settings().roles if plain else None

    st.data_editor(
        frame,
        key=key,
        on_change=store,
        hide_index=True,
        disabled=["Column", "Why"],
        column_config={"Role": st.column_config.SelectboxColumn(options=ROLES, required=True)},
        height=show.table_height(len(frame), 11),
    )
    # Below the grid, since its toolbar floats over whatever is above it.
    st.button("Reset roles", on_click=session.reset_roles, disabled=not chosen)
