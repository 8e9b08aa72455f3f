"""Seeded combinations of tables and options, and what must hold for every one of them."""

import html
import re
import runpy
from contextlib import suppress

import numpy as np
import pandas as pd

from pca_workbench import Refusal, analyze
from pca_workbench.figures.catalogue import CHARTS

ODD_NAMES = ["<b>x</b>", "=1+1", "a, b", "%{x} $y$", "身高", "PC1", "Segment", "Index"]
NOT_A_WORD = re.compile(
    r"\b(nan|NaN|inf|NaT)\b|\bnp\.\w+\(|(?<=[\w,:] )None\b(?! of)|\b1 (rows|components)"
)


def _numbers(random, rows, columns):
    groups = np.arange(rows) % 3
    hidden = random.normal(size=(rows, 2)) + 3 * np.eye(3, 2)[groups]
    return hidden @ random.normal(size=(2, columns)) + random.normal(size=(rows, columns)), groups


def table(kind, random):
    """The frame, and the options that its kind calls for."""
    shapes = {"tiny": (3, 2), "small": (8, 3), "wide": (12, 40), "counts": (18, 620)}
    rows, columns = shapes.get(kind, (60, 30 if kind == "spectra" else 6))
    values, groups = _numbers(random, rows, columns)
    names, options = [f"x{column}" for column in range(columns)], {}
    if kind in ("counts", "intensities", "composition", "spectra"):
        values, options = 50 * np.exp(values / 3), {"preset": kind}
    if kind == "counts":
        values = random.poisson(values * random.uniform(1, 3, (rows, 1))).astype(float)
    if kind == "composition":
        values *= 100 / values.sum(axis=1, keepdims=True)
    if kind == "spectra":
        names = [str(900 + 2 * column) for column in range(columns)]
        options["derivative"] = int(random.integers(3))
    if kind == "odd names":
        names = [str(name) for name in random.permutation(ODD_NAMES)[:columns]]
    frame = pd.DataFrame(values, columns=names)
    frame.insert(0, "name", [f"Zq{chr(97 + row % 26)}{chr(97 + row // 26)}" for row in range(rows)])
    frame["kind"] = np.array(["red", "green", "blue"])[groups * (kind != "one group")]
    if kind == "constant after filtering":
        frame.loc[groups != 2, "x1"] = 1.5
        options["where"] = ["kind!=blue"]
    if kind == "huge cell":  # in a row that takes no part
        frame.loc[5, "x2"] = 1e300
        options |= [{"where": ["kind!=blue"]}, {"exclude": [6]}][random.integers(2)]
    if kind in ("mixed", "categories"):
        for name, column in zip(("size", "plan", "area"), values.T, strict=False):
            frame[name] = np.array(["aa", "bb", "cc"])[
                np.digitize(column, np.quantile(column, [0.3, 0.6]))
            ]
        options["roles"] = dict.fromkeys(("size", "plan", "area"), "feature")
    if kind == "categories":
        frame = frame.drop(columns=names)
    if kind == "series":
        frame["name"] = pd.date_range("2020-01-01", periods=rows).strftime("%Y-%m-%d")
    if kind == "panel":
        frame["name"] = frame["name"].to_numpy()[np.arange(rows) % 6]
        frame.insert(1, "year", 2000 + np.arange(rows) // 6)
    if kind in ("series", "panel"):
        frame[names] += 30
        frame = frame.iloc[random.permutation(rows)].reset_index(drop=True)
        options["change"] = str(random.choice(["none", "difference", "percent"]))
        if random.random() < 0.3:
            options["roles"] = {"kind": "feature"}
    return frame, options


KINDS = (
    *("plain", "mixed", "categories", "series", "panel", "counts", "intensities", "composition"),
    *("spectra", "wide", "tiny", "small", "constant after filtering", "one group", "odd names"),
    "huge cell",
)


def combination(seed):
    random = np.random.default_rng(seed)
    kind = KINDS[seed % len(KINDS)]
    frame, options = table(kind, random)
    numbers = list(frame.select_dtypes("float"))

    def sometimes(chance, option, *choices):
        if random.random() < chance:
            options.setdefault(option, choices[random.integers(len(choices))])

    if kind != "tiny":
        sometimes(0.5, "missing", "em", "em", "iterative", "mean", "median", "drop")
        if "missing" in options:
            for name in [*numbers[:3], *options.get("roles", ())]:
                frame.loc[random.random(len(frame)) < 0.08, name] = None
        sometimes(0.3, "where", ["kind!=blue"], ["kind=red"])
        sometimes(0.3, "exclude", [2], [1, 5])
        sometimes(0.6, "segments", "auto", 2, 3)
        if numbers:
            sometimes(0.15, "roles", {"kind": "feature"})
    if "preset" not in options:
        sometimes(0.3, "scale", "center", "robust", "pareto")
    if not options.keys() & {"preset", "roles"}:
        sometimes(0.7, "rank", "weights", "textbook", "pc1")
    if "rank" in options:
        sometimes(0.5, "lower_is_better", numbers[:1])
    sometimes(0.4, "rotation", "varimax", "promax")
    sometimes(0.5, "convention", "prcomp", "factominer", "spss")
    sometimes(0.5, "components", 1, 2, 3, 1.0, "kaiser", "parallel", "mle", "broken-stick")
    sometimes(0.4, "flip", [1], [2], [1, 2])
    sometimes(0.3, "names", {1: "Size"}, {2: "<i>Shape</i>"})
    sometimes(0.3, "limits", "classical")
    if "preset" not in options and "change" not in options and numbers:
        sometimes(0.15, "most_variable", 2, 4)
        sometimes(0.1, "snv", True)
        if options.get("snv") or "most_variable" in options:
            options.pop("lower_is_better", None)
        if options.get("snv"):
            options.pop("rank", None)
    return frame, options


def _same(one, other, names, what):
    for name in names:
        left, right = one[name].reset_index(drop=True), other[name].reset_index(drop=True)
        assert left.isna().tolist() == right.isna().tolist(), f"{what}: gaps in {name}"
        left, right = left.dropna(), right.dropna()
        if name == "Segment":
            assert left.tolist() == right.tolist(), f"{what}: {name}"
        else:
            apart = np.abs(left.to_numpy(float) - right.to_numpy(float)).max()
            assert apart <= 1e-6 * np.abs(left.to_numpy(float)).max(), f"{what}: {name}, {apart}"


def _words(report):
    page = re.sub(r"<(script|style)\b.*?</\1>", "", report, flags=re.DOTALL)
    return html.unescape(re.sub("<[^>]*>", "\n", page))


def sentences_read_well(found, frame, options, folder):
    for text in (*found.findings, *(note.text for note in found.notes), *found.unusual["why"]):
        assert not NOT_A_WORD.search(text), text


def figures_draw(found, frame, options, folder):
    for name in CHARTS:
        with suppress(Refusal):
            assert found.figure(name).data, name


def files_agree(found, frame, options, folder):
    found.save(folder)
    _same(found.scores, pd.read_csv(folder / "scores.csv"), found.scores, "scores.csv")
    words = _words((folder / "report.html").read_text())
    assert not NOT_A_WORD.search(words), re.search(f".*({NOT_A_WORD.pattern}).*", words)
    assert found.findings[0] in words.replace("\n", "")


def script_agrees(found, frame, options, folder):
    runpy.run_path(str(folder / "reproduce.py"))
    _same(found.scores, pd.read_csv(folder / "reproduced_scores.csv"), found.scores, "script")


def saved_analysis_agrees(found, frame, options, folder):
    resumed = analyze(frame, settings=folder / "analysis.json")
    _same(found.scores, resumed.scores, found.scores, "resumed")
    assert resumed.findings == found.findings


def new_rows_agree(found, frame, options, folder):
    used = found.scores.dropna()
    again = found.project(frame.replace(1e300, 0))
    _same(used, again.loc[used.index], used, "new rows")


def restating_changes_no_decision(found, frame, options, folder):
    other = {
        "flip": None if "flip" in options else [1],
        "rotation": "none",
        "convention": "sklearn",
    }
    restated = analyze(frame, **options | other)
    _same(found.scores, restated.scores, found.scores.filter(["Segment", "Rank"]), "restated")
    assert restated.unusual.index.tolist() == found.unusual.index.tolist()


def report_can_name_no_row(found, frame, options, folder):
    found.save(folder, no_labels=True)
    report = (folder / "report.html").read_text()
    assert not (named := re.search(r".{60}\bZq[a-z][abc]\b(?![+/=]).{20}", report)), named[0]


CHECKS = (
    *(sentences_read_well, figures_draw, files_agree, script_agrees, saved_analysis_agrees),
    *(new_rows_agree, restating_changes_no_decision, report_can_name_no_row),
)
