"""The columns that a survey tool adds beside the answers."""

import re

from pca_workbench.analysis.roles.reasons import Assignment
from pca_workbench.reading import Table

_BOOKKEEPING = re.compile(
    r"(?:start|end|recorded|submit)date|date(?:stamp|started)|respon(?:se|dent)id|ipadd?r(?:ess)?"
    r"|progress|finished|durationinseconds|location(?:latitude|longitude|accuracy)|lastpage|seed"
    r"|userlanguage|startlanguage|distributionchannel|qrecaptchascore"
)
_TIMER = re.compile(r"(?:firstclick|lastclick|pagesubmit|clickcount)$")
_TELLING_COUNT = 5  # a project plan has a start date, an end date and progress too
_RECORDED = Assignment("ignore", "recorded by the survey tool, not an answer")


def survey_roles(table: Table) -> dict[str, Assignment]:
    """Roles for the number columns that describe the sitting, if the table is such an export."""
    if (
        sum(bool(_BOOKKEEPING.fullmatch(_key(name))) for name in table.columns[:40])
        < _TELLING_COUNT
    ):
        return {}
    keys = {name: _key(name) for name in table.number_columns}
    return {
        name: _RECORDED
        for name, key in keys.items()
        if _BOOKKEEPING.fullmatch(key) or _TIMER.search(key) or key == "status"
    }


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
