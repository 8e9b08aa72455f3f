"""report.html: one file that opens offline, with the findings, charts, notes and methods."""

import datetime
import json
from dataclasses import dataclass, replace

import jinja2
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from pca_workbench.analysis.components.loadings import described, leading
from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.diagnostics.images import pixel_grid
from pca_workbench.analysis.diagnostics.spectra import is_spectrum
from pca_workbench.analysis.findings import findings, how_many, is_noise, unusual_rows
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.source import Source
from pca_workbench.exports import report_tables
from pca_workbench.exports.methods import methods_paragraph
from pca_workbench.exports.unlabelled import without_labels
from pca_workbench.figures import loadings, theme
from pca_workbench.figures.outliers import outlier_map
from pca_workbench.figures.points import BUDGET_2D
from pca_workbench.figures.scores import score_map
from pca_workbench.figures.variance import cumulative_variance, scree
from pca_workbench.figures.view import View
from pca_workbench.notes import listed, shortened

DEFAULT_TITLE = "Principal component analysis"
MOST_EXPLAINED = 5
MOST_NAMED = 8  # paper has no hover


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""
    remarks: str = ""
    labels: bool = True


def _as_reported(result: Result, view: View, options: ReportOptions) -> tuple[Result, View]:
    return (result, view.fitted_to(result)) if options.labels else without_labels(result, view)


def row_level_contents(result: Result, view: View, options: ReportOptions) -> str:
    """What the report tells about single rows."""
    result, view = _as_reported(result, view, options)
    fit = result.fit
    rows = "each row" if fit.n_rows <= BUDGET_2D else f"a sample of about {BUDGET_2D:,} rows"
    names = dict.fromkeys(filter(None, (fit.label_column, view.colour, view.symbol, view.size)))
    cells = [f"“{shortened(name)}”" for name in names]
    columns = f", and its {listed(cells)}" if cells else ""
    naming = "Notes may quote a cell." if options.labels else "It holds no row labels."
    return (
        f"For {rows}, the report holds its number, its place on the maps, its T² and Q{columns}; "
        f"for the most unusual, also the feature to blame. {naming}"
    )


def report_html(result: Result, view: View, source: Source, options: ReportOptions) -> bytes:
    contents = row_level_contents(result, view, options)
    result, view = _as_reported(result, view, options)
    charts, today = _charts(result, view), datetime.date.today()
    explained = () if is_noise(result.fit) else leading(result, MOST_EXPLAINED)
    page = _template().render(
        title=options.title.strip() or DEFAULT_TITLE,
        remarks=options.remarks.strip(),
        data_name=source.name,
        credit=EXAMPLES[source.data].credit if isinstance(source.data, str) else "",
        date=f"{today.day} {today:%B %Y}",
        result=result,
        numbers=_headline_numbers(result),
        # A finding about the data repeats a warning, which follows in full.
        findings=[finding for finding in findings(result) if finding.page != "data"],
        variance_kept=how_many(result),
        variance=report_tables.variance_grid(result),
        meanings=[described(result, component) for component in explained],
        loadings=report_tables.loadings_grid(result),
        rotated=report_tables.rotated_grid(result),
        unusual_summary=unusual_rows(result),
        unusual=report_tables.unusual_grid(result),
        notes=[note for note in result.notes if not note.warning],
        methods=methods_paragraph(result),
        contents=contents,
        charts=charts,
        caption=theme.caption,
        payload={
            "charts": {name: json.loads(chart.to_json()) for name, chart in charts.items()},
            "config": theme.toolbar(view.picture),
        },
        plotly=get_plotlyjs(),
    )
    return page.encode(errors="replace")


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template("report.html.jinja")


def _headline_numbers(result: Result) -> dict[str, str]:
    return {
        "Rows": f"{result.fit.n_rows:,}",
        "Features": f"{len(result.fit.features):,}",
        "Components kept": f"{result.k:,}",
        "Variation kept": f"{result.kept_share:.1%}",
    }


def _charts(result: Result, view: View) -> dict[str, go.Figure]:
    view = replace(view, picture="svg")  # vectors print sharply, and need no graphics card
    charts = {
        "map": score_map(result, view, 480, named=MOST_NAMED),
        "cumulative": cumulative_variance(result, 290),
        "scree": scree(result, 290),
        "outliers": outlier_map(result, view, 380),
    }
    if result.settings.images and pixel_grid(result.fit):
        charts["loadings"] = loadings.eigen_images(result, view)
    elif is_spectrum(result.fit):
        charts["loadings"] = loadings.curves(result, view, 360)
    elif result.fit.rank > 1:
        charts["loadings"] = loadings.correlation_circle(result, view, 460)
    return charts
