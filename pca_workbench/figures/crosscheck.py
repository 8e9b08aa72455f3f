"""How far our engine is from scikit-learn."""

import numpy as np
import plotly.graph_objects as go

from pca_workbench.analysis.validation.crosscheck import TOLERANCE, CrossCheck
from pca_workbench.figures import theme

FLOOR = 1e-17  # a logarithmic axis has no zero


def differences(check: CrossCheck) -> go.Figure:
    figure = theme.canvas("Component", "Difference", height=320, legend=theme.LEGEND_ABOVE)
    top = np.log10(max(check.largest, TOLERANCE)) + 1.5
    figure.update_yaxes(type="log", exponentformat="power", range=[np.log10(FLOOR) - 0.5, top])
    theme.count_axis(figure, len(check.ours))
    series = {"Eigenvalues": check.eigenvalues, "Axes": check.axes, "Scores": check.scores}
    for code, (name, values) in enumerate(series.items()):
        figure.add_scatter(
            x=np.arange(1, len(values) + 1),
            y=np.maximum(values, FLOOR),
            name=name,
            mode="markers",
            marker={
                "color": theme.PALETTE[code],
                "symbol": theme.SYMBOLS[code],
                "size": 7 if len(values) <= 100 else 4,
            },
            customdata=values,
            hovertemplate=f"{name}, PC%{{x}}: %{{customdata:.1e}}<extra></extra>",
        )
    figure.add_hline(
        TOLERANCE,
        line={"color": theme.ALERT, "dash": "dash", "width": 1.5},
        name="One in a million",
        showlegend=True,
    )
    theme.set_caption(figure, "Lower is closer; exact equality is drawn at the foot of the chart.")
    return figure
