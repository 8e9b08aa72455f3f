from playwright.sync_api import expect

from tests.reading.files import csv, rows, xlsx

TYPED = rows(written=float)


def test_a_refused_sheet_leaves_the_choice_of_sheet(visit, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(xlsx({"about": [["Notes"], ["ours"]], "data": TYPED}))
    user = visit().upload(tmp_path / "book.xlsx").go("Data").choose("Sheet", "about")
    assert "pick a sheet" in user.text()
    assert "30 rows" in user.choose("Sheet", "data").text()


def test_annotations_that_do_not_match_can_be_read_otherwise_or_removed(visit, tmp_path):
    (tmp_path / "data.csv").write_bytes(csv(rows()))
    sites = [["id", "site"], *([f"S{n}", ("north", "south")[n % 2]] for n in range(30))]
    about = xlsx({"key": [["a", "b"], ["p", "q"], ["r", "t"]], "sites": sites})
    (tmp_path / "about.xlsx").write_bytes(about)
    user = visit().upload(tmp_path / "data.csv").go("Data")
    user.press("Add sample annotations from a second file")
    user.upload(tmp_path / "about.xlsx", user.main).click("Choose how to read them")
    assert "remove the annotations" in user.text()
    assert "Joined the annotations' id" in user.choose("Sheet", "sites").text()
    assert "No column of the annotation file" in user.click("Undo").text()
    assert "30 rows" in user.click("Remove annotations").text()


def test_a_double_click_analyses_the_pasted_table_once(visit):
    user = visit().go("Data").tab("Other data")
    user.main.locator("textarea").fill(csv(rows(), "\t").decode())
    user.page.get_by_role("button", name="Analyse the pasted table").dblclick()
    expect(user.main).to_contain_text("Pasted table · 30 rows")
    assert "Keep the current data" not in user.settle().text()
