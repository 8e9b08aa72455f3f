"""What `analyze` returns. Each part is computed, and its libraries loaded, when first asked for."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pca_workbench.analysis.data.labels import row_names
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.source import InMemory, Source
from pca_workbench.api import values
from pca_workbench.api.inputs import Data, as_input
from pca_workbench.api.options import EXPORT, READING, checked, reading_with
from pca_workbench.exports.report_options import ReportOptions
from pca_workbench.notes import Note, Refusal, counted, printable
from pca_workbench.reading import Table

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

    from pca_workbench.exports.saved import Saved
    from pca_workbench.figures.view import View


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """The result of `analyze`.

    >>> import pca_workbench
    >>> from sklearn.datasets import load_iris
    >>> flowers = load_iris(as_frame=True).data
    >>> found = pca_workbench.analyze(flowers)
    >>> found
    <Analysis of Data frame: 150 rows, 4 features, 2 components (95.8%)>
    >>> list(found.scores.columns)
    ['PC1', 'PC2']
    """

    result: Result
    source: Source
    _saved: "Saved | None"
    _export_options: Mapping[str, Any]

    @cached_property
    def scores(self) -> "pd.DataFrame":
        """On the input's index: the kept components, and Segment, Index and Rank if asked for.

        A row that was left out has no values.
        """
        from pca_workbench.exports.tables import LEFT_OUT, scores_frame

        frame = scores_frame(self.result, []).drop(columns=LEFT_OUT, errors="ignore")
        return frame.set_axis(self._index)

    @cached_property
    def loadings(self) -> "pd.DataFrame":
        """As loadings.csv: a row for each feature, with its weights and correlations."""
        from pca_workbench.exports.tables import loadings_frame

        return loadings_frame(self.result)

    @cached_property
    def variance(self) -> "pd.DataFrame":
        """As variance.csv: a row for each component."""
        from pca_workbench.exports.tables import variance_frame

        return variance_frame(self.result)

    @cached_property
    def unusual(self) -> "pd.DataFrame":
        """The unusual rows on the input's index, worst first, each with its `cause`."""
        import pandas as pd

        from pca_workbench.analysis.rows.inspection import inspect
        from pca_workbench.analysis.rows.unusual import unusual_table

        found = unusual_table(inspect(self.result))
        names = ("cause", "value", "expected", "why", "T2", "Q", "times_limit")
        return pd.DataFrame({n: found[n] for n in names}, index=self._index[found["row"]])

    @property
    def n_components(self) -> int:
        """How many components are kept."""
        return self.result.k

    @property
    def n_above_noise(self) -> int:
        """How many components are larger than noise would give, and so worth interpreting."""
        from pca_workbench.analysis.retention.parallel_analysis import count_above_noise

        return count_above_noise(self.result.fit)

    @property
    def natural_segments(self) -> bool | None:
        """Whether the segments are natural groups, and not slices of one cloud.

        None where the table is too small to divide.
        """
        from pca_workbench.analysis.rows.segments import segments, why_no_segments

        return None if why_no_segments(self.result) else bool(segments(self.result).natural)

    @cached_property
    def findings(self) -> list[str]:
        """The result in a few plain sentences."""
        from pca_workbench.analysis.findings import findings

        return [finding.text for finding in findings(self.result)]

    @property
    def notes(self) -> list[Note]:
        """All that was assumed, left out or doubted: each has a `code`, `text` and `warning`."""
        return list(self.result.notes)

    def figure(
        self,
        name: str = "scores",
        *,
        x: int | None = None,
        y: int | None = None,
        component: int | None = None,
        colour: str | None = None,
    ) -> "go.Figure":
        """A Plotly figure, such as "scores", "variance" or "loadings". Components count from 1.

        >>> import pca_workbench
        >>> from sklearn.datasets import load_wine
        >>> found = pca_workbench.analyze(load_wine(as_frame=True).data)
        >>> found.figure("scores", y=3).layout.yaxis.title.text
        'PC3 (11.1%)'
        """
        from pca_workbench.figures.catalogue import chart

        asked = {"x": x, "y": y, "component": component}
        number = values.whole(1, self.result.available)
        try:
            chosen = {field: number(c) - 1 for field, c in asked.items() if c is not None}
        except ValueError as advice:
            raise Refusal(f"There is no such component: {advice}.") from None
        view = replace(self._view, **chosen, colour=self._view.colour if colour is None else colour)
        if colour is not None and view.fitted_to(self.result).colour != colour:
            raise Refusal(f"The table has no column named {colour}.")
        return chart(name, self.result, view)

    def project(self, data: Data, **reading: Any) -> "pd.DataFrame":
        """New rows on these components: their own columns, then scores, T2, Q and the main cause.

        The frame's `attrs` hold the `verdict`, and the `notes` on what was filled or left out.

        >>> import pca_workbench
        >>> from sklearn.datasets import load_wine
        >>> wines = load_wine(as_frame=True).data
        >>> found = pca_workbench.analyze(wines)
        >>> again = found.project(wines.tail(3))
        >>> bool((again["PC1"] - found.scores["PC1"].tail(3)).abs().max() < 1e-9)
        True
        """
        from pca_workbench.analysis.rows.new_rows import project, reference
        from pca_workbench.analysis.rows.reading_alike import read_new_rows
        from pca_workbench.exports.tables import projection_frame

        fitted, new = reference(self.result), as_input(data)
        options = reading_with(fitted.settings.reading, checked(reading, READING))
        projected = project(fitted, read_new_rows(new, fitted, options))
        frame = projection_frame(projected)
        frame.attrs = {"verdict": projected.verdict, "notes": [n.text for n in projected.notes]}
        return frame.set_axis(_index_of(new, projected.table, projected.inspection.naming))

    def save(self, folder: str | os.PathLike[str], **options: Any) -> list[Path]:
        """Write the report, tables, script and saved analysis, all or none, and list them.

        The options are those that go with `--out`, such as `title`, `remarks` and `no_labels`.
        """
        from pca_workbench.exports.files import ExportOptions
        from pca_workbench.exports.folder import save_folder

        given = {**self._export_options, **checked(options, EXPORT)}
        whole = {name: given.pop(name) for name in ("semicolons", "reconstructed") if name in given}
        report = ReportOptions(labels=not given.pop("no_labels", False), **given)
        place = Path(folder).expanduser()
        chosen = ExportOptions(report, **whole)
        return [place / n for n in save_folder(place, self.result, self.source, self._view, chosen)]

    @property
    def _view(self) -> "View":
        from pca_workbench.figures.view import View

        return self._saved.view if self._saved else View()

    @cached_property
    def _index(self) -> "pd.Index":
        return _index_of(self.source.data, self.result.fit.table, self.result.fit.naming)

    def __repr__(self) -> str:
        result, fit = self.result, self.result.fit
        return (
            f"<Analysis of {printable(self.source.name)}: {counted(fit.n_rows, 'row')}, "
            f"{counted(len(fit.variables), 'feature')}, {counted(result.k, 'component')} "
            f"({result.kept_share:.1%})>"
        )

    def _repr_html_(self) -> str:
        """For a notebook. Plotly comes inside, so that nothing is fetched."""
        from pca_workbench.figures import theme

        warnings = [f"Warning: {note.text}" for note in self.notes if note.warning]
        items = "".join(f"<li>{escape(text)}</li>" for text in (*warnings, *self.findings))
        picture = self.figure().to_html(full_html=False, config=theme.toolbar("map"))
        heading = f"<b>{escape(self.source.name)}</b> · {escape(self.result.basis)}"
        # The classes keep a notebook from typesetting a name with dollar signs as a formula.
        classes = "tex2jax_ignore mathjax_ignore"
        return f'<div class="{classes}"><p>{heading}</p><ul>{items}</ul>{picture}</div>'


def _index_of(data: object, table: Table, naming: tuple[str, ...]) -> "pd.Index":
    """A pandas frame's own; else the rows' names, where they tell the rows apart."""
    import pandas as pd

    frame = data.frame if isinstance(data, InMemory) else None
    if isinstance(frame, pd.DataFrame) and not table.assumed.transpose:
        return frame.index
    if naming and naming[0] in table.text:
        names = pd.Index(row_names(table, naming, np.arange(table.n_rows)))
        if names.is_unique:
            return names
    return pd.RangeIndex(table.n_rows)
