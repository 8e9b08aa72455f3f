"""report.html: one file that opens offline, as pages or as slides, with the same charts."""

import datetime
from dataclasses import replace

import jinja2
from plotly.offline import get_plotlyjs

from pca_workbench.analysis.components.associations import telling, told_tracks
from pca_workbench.analysis.data.examples import EXAMPLES
from pca_workbench.analysis.data.labels import row_names
from pca_workbench.analysis.diagnostics.kmo_bartlett import adequacy
from pca_workbench.analysis.findings import (
    association_verdict,
    component_finding,
    findings,
    how_many,
    is_noise,
    map_verdict,
)
from pca_workbench.analysis.fitting.selection import EXCLUDED
from pca_workbench.analysis.preparation.filters import OUTSIDE
from pca_workbench.analysis.result import Result
from pca_workbench.analysis.rows.derived import (
    SEGMENT,
    asked_ranking,
    asked_segments,
    derived_name,
    derived_notes,
    with_derived,
)
from pca_workbench.analysis.rows.unusual import unusual_rows
from pca_workbench.analysis.source import Source
from pca_workbench.exports import report_tables
from pca_workbench.exports.methods import left_out_words, methods_paragraph
from pca_workbench.exports.report_charts import Charts
from pca_workbench.exports.report_options import DEFAULT_TITLE, SECTIONS, ReportOptions
from pca_workbench.exports.unlabelled import without_labels
from pca_workbench.figures import theme
from pca_workbench.figures.points import BUDGET_2D
from pca_workbench.figures.view import View
from pca_workbench.notes import Note, counted, listed, shortened

MOST_EXPLAINED = 8
MOST_LEFT_OUT, MOST_LEFT_OUT_AT_FIRST = 40, 6  # rows named for each reason
# These speak to the analyst and count the rows; the report names them.
NOTES_ON_ROWS_LEFT_OUT = ("excluded-rows", "empty-rows", "incomplete-rows")


def sections_of(result: Result) -> list[str]:
    """Those that this result can fill."""
    absent = {
        "segments": not asked_segments(result),
        "ranking": not asked_ranking(result),
        "groups": not told_tracks(result),
    }
    return [name for name in SECTIONS if not absent.get(name)]


def _as_reported(result: Result, view: View, options: ReportOptions) -> tuple[Result, View]:
    result = with_derived(result)
    if view.colour is None and not telling(result):
        view = replace(view, colour=derived_name(result, SEGMENT))
    return (result, view.fitted_to(result)) if options.labels else without_labels(result, view)


def row_level_contents(result: Result, view: View, options: ReportOptions) -> str:
    """What the report tells about single rows."""
    result, view = _as_reported(result, view, options)
    fit, segment = result.fit, derived_name(result, SEGMENT)
    rows = "each row" if fit.n_rows <= BUDGET_2D else f"a sample of about {BUDGET_2D:,} rows"
    named = [track.column for track in telling(result)[:1]]
    names = dict.fromkeys([*fit.naming, view.colour, *named, segment, view.symbol, view.size])
    cells = [f"“{shortened(name)}”" for name in names if name]
    columns = f", and its {listed(cells, 8)}" if cells else ""
    ranks = "; for the first and last, their rank" if asked_ranking(result) else ""
    naming = "Notes may quote a cell." if options.labels else "It holds no row labels."
    return (
        f"For {rows}, the report holds its number, its place on the maps, its T² and Q{columns}; "
        f"for the most unusual, also the value to blame{ranks}. {naming}"
    )


def report_html(result: Result, view: View, source: Source, options: ReportOptions) -> bytes:
    contents = row_level_contents(result, view, options)
    result, view = _as_reported(result, view, options)
    fit, today = result.fit, datetime.date.today()
    explained = () if is_noise(fit) else result.interpreted[:MOST_EXPLAINED]
    notes = _notes(result)
    page = _template().render(
        title=options.title.strip() or DEFAULT_TITLE,
        remarks=options.remarks.strip(),
        as_slides=options.slides,
        sections=[name for name in sections_of(result) if options.includes(name)],
        data_name=source.name,
        credit=EXAMPLES[source.data].credit if isinstance(source.data, str) else "",
        date=f"{today.day} {today:%B %Y}",
        result=result,
        findings=findings(result),
        map_verdict=map_verdict(result, [view.x, view.y]),
        segments=asked_segments(result),
        ranking=asked_ranking(result),
        meanings=[component_finding(result, component) for component in explained],
        association_verdict=association_verdict,
        unusual_rows=unusual_rows,
        how_many=how_many,
        adequacy=adequacy,
        grids=report_tables,
        excluded=_left_out(result, MOST_LEFT_OUT_AT_FIRST).get(EXCLUDED),
        left_out=list(_left_out(result, MOST_LEFT_OUT).values()),
        warnings=[note.text for note in notes if note.warning],
        notes=[note.text for note in notes if not note.warning],
        methods=methods_paragraph(result),
        contents=contents,
        charts=Charts(result, view),
        theme=theme,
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


def _notes(result: Result) -> list[Note]:
    notes = (*result.notes, *derived_notes(result))
    return [note for note in notes if note.warning or note.code not in NOTES_ON_ROWS_LEFT_OUT]


def _left_out(result: Result, most: int) -> dict[str, str]:
    """A sentence for each reason, which names the rows."""
    fit, sentences = result.fit, {}
    for reason, rows in fit.selection.left_out.items():
        if reason == OUTSIDE and len(rows) > most:
            continue  # the note on the filter says which they are better than a list could
        names = row_names(fit.table, fit.naming, rows[:most])
        if len(rows) > most:
            names.append(f"{len(rows) - most:,} more")
        subject = f"{counted(len(rows), 'row')} {left_out_words(reason)}"
        sentences[reason] = f"Left out: {subject} ({listed(names, most + 1)})."
    return sentences
