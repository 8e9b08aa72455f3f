"""The controls that every page shares."""

import streamlit as st

from pca_engine import SOLVERS
from pca_workbench.analysis.conventions import TOOLS
from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.result import Result
from pca_workbench.ui import controls, session, uploads


def upload_box() -> None:
    file = uploads.file_box(
        "Analyse your own file",
        "data",
        help="CSV or other delimited text, Excel, OpenDocument or Parquet, with one row for each "
        "sample. It stays on this server.",
    )
    if file:
        uploads.offer(file)


def example_picker() -> None:
    data = session.source().data
    controls.choose(
        "Example data",
        {key: example.title for key, example in EXAMPLES.items()},
        index=None,
        required=isinstance(data, str),
        placeholder="Or try an example",
        label_visibility="collapsed",
        **controls.bound(
            "example",
            data if isinstance(data, str) else None,
            lambda key: uploads.load_example(key) if key else None,
        ),
    )


def analysis_options(result: Result) -> None:
    controls.component_count(result, "count")
    with st.popover("More options", icon=":material/tune:", width="stretch"):
        names = {key: tool.name for key, tool in TOOLS.items()}
        controls.choose("Match my tool", names, **controls.setting("convention"))
        st.caption(TOOLS[result.settings.convention].explanation + " Signs may differ.", width=380)
        st.selectbox(
            "Solver",
            SOLVERS,
            help="How the components are computed. `auto` picks the quickest exact way; "
            "`randomized` and `arpack` find only the first 50.",
            **controls.setting("solver"),
        )
        st.caption(f"This result came from `{result.fit.model.solver}`.")
        st.radio(
            "A chart's camera button saves",
            ("png", "svg"),
            format_func=str.upper,
            horizontal=True,
            **controls.view(result, "picture"),
        )
