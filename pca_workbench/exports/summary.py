"""What `pca-workbench analyze` prints."""

import textwrap
from typing import Any

import numpy as np

from pca_workbench.analysis.adequacy import adequacy
from pca_workbench.analysis.result import Result
from pca_workbench.notes import listed

MOST_LISTED = 15


def facts(result: Result) -> dict[str, Any]:
    """The same for the same data: no paths and no times."""
    fit, suitability = result.fit, adequacy(result.fit)
    return {
        "rows": fit.table.n_rows,
        "rows_used": fit.n_rows,
        "features": list(fit.features),
        "roles": {name: given.role for name, given in fit.selection.roles.items()},
        "n_components": result.k,
        "eigenvalues": result.eigenvalues.tolist(),
        "explained_variance_ratio": fit.ratios.tolist(),
        "kmo": suitability.kmo,
        "bartlett_chi2": suitability.bartlett_chi2,
        "notes": [{"code": note.code, "text": note.text} for note in result.notes],
    }


def readable(result: Result, name: str) -> str:
    from pca_workbench.analysis.findings import findings  # loads SciPy, which JSON does not need

    fit = result.fit
    lines = [f"{name}: {result.basis}", f"Features: {listed(fit.features, 8)}", ""]
    lines += [_item(finding.text) for finding in findings(result)]
    lines += ["", "Component   Eigenvalue   Variance   Cumulative"]
    shown, cumulative = min(fit.rank, result.k + 2, MOST_LISTED), np.cumsum(fit.ratios)
    lines += [
        f"{f'PC{c + 1}':<9}{result.eigenvalues[c]:>13.5g}{fit.ratios[c]:>11.2%}"
        f"{cumulative[c]:>13.2%}{'   kept' if c < result.k else ''}"
        for c in range(shown)
    ]
    if shown < fit.rank:
        lines.append(f"... and {fit.rank - shown:,} more")
    if result.notes:
        lines += ["", "Notes"]
        lines += [_item(("Warning: " if n.warning else "") + n.text) for n in result.notes]
    # A file's text must not steer the terminal.
    return "".join(c if c.isprintable() or c == "\n" else " " for c in "\n".join(lines))


def _item(sentence: str) -> str:
    return textwrap.fill(sentence, 100, initial_indent="- ", subsequent_indent="  ")
