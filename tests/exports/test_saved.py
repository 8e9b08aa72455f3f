import copy
import io
import json
import tracemalloc
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_workbench.analysis.data.examples import example_table
from pca_workbench.analysis.fitting.fit import fit_table
from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.new_rows import project
from pca_workbench.analysis.settings import Settings, Share
from pca_workbench.analysis.source import File, Source
from pca_workbench.exports.restoring import restore
from pca_workbench.exports.saved import load_analysis, write_analysis
from pca_workbench.exports.tables import projection_frame
from pca_workbench.figures.view import View
from pca_workbench.notes import Refusal
from pca_workbench.reading import ReadOptions, Table
from tests.exports.cases import analysed, measurements, mixed

VERSION_1 = Path(__file__).with_name("analysis-v1.json")
CHOICES = {
    "roles": (("v5", "supplementary"),),
    "log_columns": ("v0",),
    "excluded": (3, 50),
    "components": 2,
    "flipped": (1,),
    "names": ("Size", "Shape"),
    "rotation": "varimax",
}


def analysis_json(result, view, annotations=None):
    stream = io.BytesIO()
    write_analysis(result, view, Source(File("data.csv", Path()), annotations), stream)
    return stream.getvalue()


def saved_from(folder, result, view=View()):  # noqa: B008
    (folder / "analysis.json").write_bytes(analysis_json(result, view))
    return load_analysis(folder / "analysis.json")


def restored(saved, table, **changes):
    return restore(saved, table, ReadOptions(), partial(fit_table, table), **changes)


def test_the_same_data_gets_its_settings_view_and_scores_back(tmp_path):
    result, _ = analysed(tmp_path, measurements(gaps=0.03), **CHOICES)
    view, table = View(x=1, y=0, colour="site", biplot=True), result.fit.table
    saved = saved_from(tmp_path, result, view)
    again = restored(saved, table)
    assert (again.settings, again.origin_notes, saved.view) == (result.settings, (), view)
    scores = project(saved.reference, table).scores[result.fit.rows]
    np.testing.assert_allclose(scores, result.unrotated.scores(result.kept), atol=1e-12)


@pytest.mark.parametrize("components", [1, Share(1.0), "kaiser"])
def test_a_count_a_share_and_a_rule_stay_apart(tmp_path, components):
    result, _ = analysed(tmp_path, measurements(), components=components)
    assert saved_from(tmp_path, result).reference.settings.components == components


def test_it_holds_no_row_and_no_label(tmp_path):
    sizes = []
    for rows in (60, 6000):
        result, _ = analysed(tmp_path, measurements(rows), **CHOICES)
        content = analysis_json(result, View(find="Secret001x"))
        assert b"Secret" not in content
        sizes.append(len(content))
    assert sizes[1] < 1.2 * sizes[0]


@pytest.mark.parametrize("other", [measurements(seed=1), measurements()[::-1], measurements(20)])
def test_excluded_row_numbers_never_apply_to_other_rows(tmp_path, other):
    saved = saved_from(tmp_path, analysed(tmp_path, measurements(), **CHOICES)[0])
    again = restored(saved, analysed(tmp_path, other)[0].fit.table)
    assert again.fit.n_rows == len(other)
    assert {"other-data", "exclusions-not-carried"} <= {note.code for note in again.notes}
    assert again.settings.log_columns == ("v0",)


def test_on_other_data_axes_point_the_same_way_and_names_need_the_same_meaning(tmp_path):
    result, _ = analysed(tmp_path, measurements(400), **CHOICES)
    saved = saved_from(tmp_path, result)
    alike = restored(saved, analysed(tmp_path, measurements(400, seed=1))[0].fit.table)
    assert (
        (alike.unrotated.weights([0, 1]) * result.unrotated.weights([0, 1])).sum(axis=0) > 0.9
    ).all()
    assert alike.settings.names == ("Size", "Shape")

    frame = measurements().drop(columns="v5")
    frame.iloc[:, 2:] = np.random.default_rng(0).uniform(1, 2, (60, 5))
    unlike = restored(saved, analysed(tmp_path, frame)[0].fit.table)
    notes = {note.code: note.text for note in unlike.notes}
    assert unlike.unrotated.name(0) == "PC1"
    assert "Size" in notes["names-not-carried"]
    assert "v5" in notes["columns-not-carried"]


def test_a_version_1_file_still_opens():
    saved, iris = load_analysis(VERSION_1), load_iris().data
    scaler = StandardScaler().fit(iris[1:])
    expected = PCA(2).fit(scaler.transform(iris[1:])).transform(scaler.transform(iris)) * [1, -1]
    table = example_table("iris")
    np.testing.assert_allclose(project(saved.reference, table).scores, expected, atol=1e-10)
    again = restored(saved, table)
    assert (again.unrotated.name(0), again.settings.excluded, saved.view.biplot) == (
        "PC1 Size",
        (0,),
        True,
    )


@pytest.mark.parametrize(
    ("where", "value", "words"),
    [
        ("version", 3, "newer PCA Workbench"),
        ("version", "one", "damaged .*version"),
        ("format", "other", "not a saved analysis"),
        ("model", None, "damaged .*model is not an object"),
        ("model.mean", [1.0], "one number for each feature"),
        ("model.mean", [float("nan")] * 4, "damaged .*model.mean"),
        ("model.scale", [0.0] * 4, "damaged .*model.scale"),
        ("model.axes", [[1.0] * 4] * 2, "right angles"),
        ("model.variances", [1.0], "one number for each component"),
        ("model.features", ["a"] * 4, "a column twice"),
        ("limits.t2_99", -1.0, "limits is out of range"),
        ("limits.q_99", float("nan"), "damaged .*limits"),
        ("limits.q_95", None, "limits is out of range"),
        ("view.x", -9, "view is out of range"),
        ("settings.scale", "huge", "damaged .*settings.scale"),
        ("settings.scael", "center", "damaged .*settings.scael"),
        ("settings.components", 0, "components is out of range"),
        ("settings.solver", "magic", "solver is out of range"),
    ],
)
def test_a_damaged_or_newer_file_is_explained(tmp_path, where, value, words):
    document = part = json.loads(VERSION_1.read_text())
    *parents, last = where.split(".")
    for name in parents:
        part = part[name]
    part[last] = value
    (tmp_path / "a.json").write_text(json.dumps(document))
    with pytest.raises(Refusal, match=words):
        load_analysis(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (VERSION_1.read_bytes()[:500], "damaged"),
        (b'{"a":' * 100_000, "not a saved analysis"),
        (b"", "not a saved analysis"),
        (b"[1]", "not a saved analysis"),
        (b"a,b\n1,2\n", "not a saved analysis"),
        (b"\x80\x04\x95", "not a saved analysis"),
    ],
    ids=["cut", "deep", "empty", "list", "csv", "pickle"],
)
def test_another_kind_of_file_is_explained(tmp_path, content, words):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(Refusal, match=words):
        load_analysis(tmp_path / "a.json")


def format_2(tmp_path):
    choices = {"log": True, "derivative": 1, "derivative_window": 3, "most_variable": 4}
    result, _ = analysed(
        tmp_path, measurements(gaps=0.03), components=2, segments=2, rank="pc1", **choices
    )
    assert saved_from(tmp_path, result).reference.k == 2
    return json.loads(analysis_json(result, View()))


def places(part, path=()):
    """The path to every value of a document, and to the first of each list."""
    yield path
    keys = part if isinstance(part, dict) else range(len(part)) if isinstance(part, list) else ()
    for key in keys:
        if not isinstance(key, int) or key == 0 or isinstance(part[key], dict):
            yield from places(part[key], (*path, key))


@pytest.mark.parametrize(
    "value", [None, "x", -1, 10**30, 1e300, [], [[1.0]], {}, {"@kind": "Path"}]
)
def test_any_value_in_any_place_is_refused_or_can_be_used(tmp_path, value):
    whole, table = format_2(tmp_path), analysed(tmp_path, measurements(9, gaps=0.1))[0].fit.table
    for *parents, last in list(places(whole))[1:]:
        document = part = copy.deepcopy(whole)
        for key in parents:
            part = part[key]
        part[last] = value
        (tmp_path / "a.json").write_text(json.dumps(document))
        with suppress(Refusal), np.errstate(all="ignore"):
            projection_frame(project(load_analysis(tmp_path / "a.json").reference, table))


@pytest.mark.parametrize("item", ['"ab"', "[]", "{}"])
def test_a_flood_of_parts_is_refused_before_it_is_parsed(tmp_path, item):
    flood = f'"excluded": [{f"{item}," * (20_000_000 // len(item))}'
    (tmp_path / "a.json").write_text(VERSION_1.read_text().replace('"excluded": [', flood))
    tracemalloc.start()
    with pytest.raises(Refusal, match="more names and lists"):
        load_analysis(tmp_path / "a.json")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


def test_a_large_model_takes_eight_letters_a_number_and_keeps_eleven_digits(tmp_path):
    random = np.random.default_rng(0)
    names = tuple(f"g{column}x" for column in range(12_000))
    table = Table(names, np.asfortranarray(random.normal(size=(100, 12_000))), names, {})
    result = analyze(table, Settings(components=90, missing="mean"))
    saved = saved_from(tmp_path, result)
    assert (tmp_path / "analysis.json").stat().st_size < 11 * 90 * 12_000
    np.testing.assert_allclose(saved.reference.model.axes, result.model.axes, rtol=2e-11)
    assert restored(saved, table).origin_notes == ()


def test_a_name_does_not_stay_on_a_component_that_more_columns_changed(tmp_path):
    frame = measurements(200)
    saved = saved_from(tmp_path, analysed(tmp_path, frame, names=("Crime",))[0])
    random = np.random.default_rng(5)
    more = pd.DataFrame(random.normal(size=(200, 1)) + 0.2 * random.normal(size=(200, 8)))
    again = restored(saved, analysed(tmp_path, frame.join(more.add_prefix("w")))[0].fit.table)
    notes = {note.code: note.text for note in again.origin_notes}
    assert again.name(0) == "PC1"
    assert "Crime" in notes["names-not-carried"]
    assert "w0" in notes["features-changed"]


def test_a_rotated_components_name_follows_it_to_its_new_place(tmp_path):
    def two_scales(first_noise, second_noise):
        random = np.random.default_rng(0)
        noise = np.repeat([first_noise, second_noise], 3) * random.normal(size=(300, 6))
        return pd.DataFrame(random.normal(size=(300, 2)).repeat(3, axis=1) + noise).add_prefix("q")

    choices = {"components": 2, "rotation": "varimax", "rotated_names": ("Calm", "Open")}
    saved = saved_from(tmp_path, analysed(tmp_path, two_scales(0.3, 0.8), **choices)[0])
    again = restored(saved, analysed(tmp_path, two_scales(0.8, 0.3))[0].fit.table)
    assert again.settings.rotated_names == ("Open", "Calm")


def test_missing_annotations_are_named(tmp_path):
    frame = measurements()
    result, _ = analysed(tmp_path, frame)
    (tmp_path / "a.json").write_bytes(analysis_json(result, View(), File("sites.csv", Path())))
    bare = analysed(tmp_path, frame.drop(columns="site"))[0].fit.table
    (note,) = restored(load_analysis(tmp_path / "a.json"), bare).origin_notes
    assert note.warning
    assert "site, which this table lacks" in note.text
    assert "sites.csv" in note.text


def test_categories_filters_segments_and_ranks_come_back(tmp_path):
    choices = {"where": ("site!=east",), "segments": 3, "segment_names": ("Big",)}
    result, _ = analysed(tmp_path, mixed(0.03), roles=(("plan", "feature"),), **choices)
    saved = saved_from(tmp_path, result)
    again = restored(saved, result.fit.table)
    assert (again.settings, again.origin_notes) == (result.settings, ())

    other = restored(saved, analysed(tmp_path, mixed().drop(columns="site"))[0].fit.table)
    notes = {note.code: note.text for note in other.origin_notes}
    assert (other.settings.where, other.settings.segment_names) == ((), ())
    assert "site!=east" in notes["filter-not-carried"]
    assert "Big" in notes["names-not-carried"]
