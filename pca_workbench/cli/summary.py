"""What `pca-workbench analyze` prints."""

import shlex
import textwrap
from typing import Any

import numpy as np

from pca_workbench.analysis.diagnostics.kmo_bartlett import adequacy
from pca_workbench.analysis.result import Result
from pca_workbench.api.options import flags_for
from pca_workbench.notes import listed, printable

MOST_LISTED = 15
MOST_WORDS = 8


def facts(result: Result) -> dict[str, Any]:
    """The same for the same data: no paths and no times."""
    fit, suitability = result.fit, adequacy(result.fit)
    return {
        "rows": fit.table.n_rows,
        "rows_used": fit.n_rows,
        "features": list(fit.variables.names),
        "roles": {name: given.role for name, given in fit.selection.roles.items()},
        "n_components": result.k,
        "eigenvalues": result.eigenvalues.tolist(),
        "explained_variance_ratio": fit.ratios.tolist(),
        "kmo": suitability.kmo,
        "bartlett_chi2": suitability.bartlett_chi2,
        "notes": [
            {
                "code": note.code,
                "text": note.text,
                "warning": note.warning,
                "flags": flags_for(note.fix) if note.fix else [],
            }
            for note in result.notes
        ],
        **(_decisions(result) if result.settings.derives else {}),
    }


def _decisions(result: Result) -> dict[str, Any]:
    from pca_workbench.exports.decision_texts import decision_summary

    return decision_summary(result)


def readable(result: Result, name: str) -> str:
    from pca_workbench.analysis.findings import findings  # loads SciPy, which JSON does not need

    fit = result.fit
    lines = [f"{name}: {result.basis}", f"Features: {listed(fit.variables.names, 8)}", ""]
    lines += [line for finding in findings(result) for line in _item(finding.text)]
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
        for note in result.notes:
            lines += _item(("Warning: " if note.warning else "") + note.text)
            if note.fix and (words := flags_for(note.fix)):
                more = " …  (--json lists them all)" if len(words) > MOST_WORDS else ""
                lines.append(f"  {note.fix.label}: {shlex.join(words[:MOST_WORDS])}{more}")
    return "\n".join(map(printable, lines))


def _item(sentence: str) -> list[str]:
    return textwrap.wrap(sentence, 100, initial_indent="- ", subsequent_indent="  ")
