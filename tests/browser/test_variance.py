import numpy as np
import pandas as pd

from tests.simulated import draw, two_blocks


def test_the_slider_shows_the_share_that_is_kept(visit):
    visitor = visit("/variance")
    assert "85% threshold" in visitor.text()
    text = visitor.type("Components kept", 3).text()
    assert "To keep: 3 (66.5%)" in text
    assert "66%" in text
    assert "85%" not in text


def test_a_large_table_ends_with_every_component_counted(visit, tmp_path):
    values = draw(np.random.default_rng(0), 1050, two_blocks(1010)).round(2)
    pd.DataFrame(values).add_prefix("x").to_csv(tmp_path / "square.csv", index=False)
    shares = np.cumsum(np.linalg.eigvalsh(np.corrcoef(values.T))[::-1]) / 1010
    visitor = visit("/variance").upload(tmp_path / "square.csv").go("Variance")
    visitor.tab("Compare the rules").page.get_by_text("Suits prediction").wait_for()
    assert "To interpret: 2" in visitor.text()
    assert f"To keep: {np.count_nonzero(shares < 0.85) + 1} (" in visitor.text()
