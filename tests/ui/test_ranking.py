import numpy as np
import pandas as pd

from tests.ui.dashboard import Dashboard


def contest():
    rng = np.random.default_rng(0)
    events = rng.normal(size=(40, 1)) + rng.normal(size=(40, 5))
    frame = pd.DataFrame(events, columns=["jump", "throw", "lift", "climb", "swim"])
    frame["Points"] = 8000 + events @ [90, 110, 80, 120, 100] + rng.normal(0, 10, 40)
    frame["Rank"] = frame["Points"].groupby(np.arange(40) < 25).rank(ascending=False)
    return Dashboard().upload("contest.csv", frame.to_csv(index=False)).go("ranking")


def test_a_total_and_a_rank_are_left_out_of_the_index_unless_wanted():
    tab = contest()
    assert "Points and Rank seem to follow from the other columns" in tab.text()
    settings = tab.click("Show the ranking").inputs.settings
    assert dict(settings.roles) == {"Points": "supplementary", "Rank": "supplementary"}
    assert settings.rank == "weights" and "twice" not in tab.text()


def test_kept_in_they_are_warned_of_and_come_out_in_one_click():
    tab = contest().set("checkbox", "Leave them out of the analysis", False)
    assert "The index includes Points and Rank" in tab.click("Show the ranking").text()
    assert "The index includes" not in tab.click("Rank by the others").text()
