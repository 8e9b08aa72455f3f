"""The group column that prediction and LDA learn."""

from pca_workbench.analysis.result import Result
from pca_workbench.notes import Refusal, shortened
from pca_workbench.ui import controls, session


def choose_target(result: Result) -> str:
    columns, view = result.fit.columns("group"), session.view(result)
    if not columns:
        raise Refusal(
            "This needs a group column, such as a species or a diagnosis, and the data has none. "
            "If one of its columns holds classes, give it the role “group” on the Data page."
        )
    current = next((name for name in (view.target, view.colour) if name in columns), columns[0])
    return controls.choose(
        "Group column",
        {name: shortened(name, 200) for name in columns},
        width=220,
        **controls.bound("target", current, lambda name: session.change_view(target=name)),
    )
