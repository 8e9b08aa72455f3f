"""Work outlasts reloads, history, lost connections and the server itself."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import free_port, serving
from tests.browser.relay import Relay
from tests.tables import measurements


def table(folder, name, rows):
    pd.DataFrame(measurements(rows)).to_csv(folder / name, index=False)
    return folder / name


def basis(user):
    return user.main.locator(".pca-basis").first


def expect_connection(user, is_up):
    state = expect(user.page.get_by_test_id("stApp"))
    check = state.to_have_attribute if is_up else state.not_to_have_attribute
    check("data-test-connection-state", "CONNECTED")


def test_reload_history_and_a_second_tab(visit, tmp_path):
    user = visit().upload(table(tmp_path, "spring.csv", 60)).go("Scores").choose("Up", "PC3")
    address = user.page.url
    assert "spring" not in address
    assert "pca_workbench" not in user.page.evaluate("document.cookie")
    user.page.reload()
    assert user.settle().chart("map")["y_title"].startswith("PC3")

    user.upload(table(tmp_path, "autumn.csv", 70)).go("Variance")
    second = user.context.new_page()
    second.goto(address)
    expect(second.locator(".pca-basis")).to_contain_text("spring.csv")
    second.close()
    for step, title, name in (
        (user.page.go_back, "Scores", "autumn.csv"),
        (user.page.go_back, "Scores", "spring.csv"),
        (user.page.go_forward, "Scores", "autumn.csv"),
    ):
        step()
        expect(basis(user)).to_contain_text(name)
        expect(user.settle().page).to_have_title(f"{title} · PCA Workbench")

    upload_box = user.sidebar.get_by_test_id("stFileUploaderDropzone")
    for in_sight in (upload_box, user.sidebar.get_by_role("button", name="spring.csv")):
        expect(in_sight).to_be_in_viewport(ratio=1)
    assert "This analysis is not here" in visit(address.removeprefix(user.url)).text()


def test_a_killed_server_comes_back_to_the_open_tab(visit, tmp_path):
    same = {"port": free_port(), "PCA_WORKBENCH_DATA_DIR": str(tmp_path / "kept")}
    with serving(**same) as first:
        user = visit("/export", url=first.url).upload(table(tmp_path, "spring.csv", 60))
        user.type("Components kept", 4).type("Title", "Spring trial")
        first.kill()
        expect_connection(user, is_up=False)
    with serving(**same):
        expect_connection(user, is_up=True)
        assert "PC4" in pd.read_csv(user.settle().download("Scores CSV", tmp_path))
        expect(user.page.get_by_label("Title", exact=True)).to_have_value("Spring trial")


@pytest.fixture(scope="module")
def impatient():
    with serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as server:
        yield server


def test_a_connection_that_is_down_past_the_time_out_loses_nothing(visit, impatient, tmp_path):
    with Relay(impatient.url) as network:
        user = visit("/export", url=network.url).upload(table(tmp_path, "spring.csv", 60))
        user.type("Components kept", 4)
        network.go_down()
        expect_connection(user, is_up=False)
        user.page.wait_for_timeout(2_500)
        network.is_down = False
        expect_connection(user, is_up=True)
        scores = pd.read_csv(user.settle().download("Scores CSV", tmp_path))
        assert (len(scores), "PC4" in scores) == (60, True)


def test_a_cut_upload_changes_nothing_and_can_be_repeated(visit, impatient, tmp_path):
    large = table(tmp_path, "large.csv", 20_000)
    with Relay(impatient.url) as network:
        user = visit(url=network.url).upload(table(tmp_path, "spring.csv", 60))
        network.longest_request = large.stat().st_size // 2
        user.sidebar.locator("input[type=file]").set_input_files(large)
        expect(user.sidebar.get_by_role("alert")).to_contain_text("The upload was cut off")
        expect(basis(user.settle())).to_contain_text("spring.csv")
        network.longest_request = float("inf")
        again = large.rename(tmp_path / "again.csv")
        expect(basis(user.upload(again))).to_contain_text("20,000 rows")
    assert "Traceback" not in impatient.log.read_text()


def test_turning_away_from_a_file_being_read_keeps_it(visit, tmp_path):
    user, large = visit(), table(tmp_path, "large.csv", 200_000)
    box = user.sidebar.locator("input[type=file]").element_handle()
    box.set_input_files(large)
    user.page.wait_for_function("box => !box.isConnected", arg=box)
    expect(basis(user.upload(table(tmp_path, "small.csv", 60)))).to_contain_text("small.csv")
    expect(basis(user.click("large.csv"))).to_contain_text("200,000 rows")
