import errno
import io
import os
import shutil
import stat
import sys
import time
from pathlib import Path

import pytest

from pca_workbench.analysis.settings import Settings, Share
from pca_workbench.figures.view import View
from pca_workbench.notes import Refusal
from pca_workbench.ui.inputs import Inputs
from pca_workbench.ui.server.store import DAY_SECONDS, RELOAD_SECONDS, Store

TAB = object()


@pytest.fixture
def folder(store):
    return store.folder("a browser")


def begun(store, folder, name="t.csv"):
    file = store.receive(folder, name, io.BytesIO(b"a,b\n1,2\n"), TAB)
    store.save(folder, inputs := Inputs(file, Settings()))
    return inputs


def restarted(store, days=7):
    fresh = Store(store.root, days)
    fresh.sweep()
    return fresh


def record(folder, inputs):
    return folder / f"{inputs.id}.analysis"


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


@pytest.mark.parametrize("components", [1, Share(1.0)])
def test_an_analysis_outlasts_a_restart_and_a_move_of_the_folder(
    store, folder, tmp_path, components
):
    inputs = begun(store, folder)
    inputs.change(Settings(components=components, excluded=(1,)), None, lambda: None)
    inputs.view = View(colour="b")
    store.save(folder, inputs)
    moved = Store(Path(shutil.move(store.root, tmp_path / "elsewhere")), 7)
    opened = moved.open(moved.folder("a browser"), inputs.id)
    assert (opened.settings, opened.view) == (inputs.settings, inputs.view)
    assert opened.history == inputs.history
    assert opened.data.path.read_bytes() == b"a,b\n1,2\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_the_servers_user_can_read_it(store, folder):
    begun(store, folder)
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (store.root, *store.root.rglob("*"))}
    assert modes == {0o700, 0o600}


def test_an_id_opens_nothing_for_another_browser(store, folder):
    inputs, other = begun(store, folder), store.folder("another")
    begun(store, other)
    for id in (inputs.id, f"../{folder.name}/{inputs.id}", ""):
        with pytest.raises(Refusal, match="not here"):
            store.open(other, id)


def test_a_save_that_fails_leaves_the_one_before(store, folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    inputs = begun(store, folder)
    inputs.settings = Settings(scale="center")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="disk is full"):
        store.save(folder, inputs)
    assert len(list(folder.iterdir())) == 2
    assert restarted(store).open(folder, inputs.id).settings == Settings()


def test_expired_and_orphaned_files_go_at_start_up(store, folder):
    old, used = begun(store, folder), begun(store, folder)
    store.receive(folder, "never analysed.csv", io.BytesIO(b"x"), TAB)
    for inputs in (old, used):
        age(record(folder, inputs), 7 * DAY_SECONDS + 1)
    store.open(folder, used.id)
    restarted(store)
    assert set(folder.iterdir()) == {record(folder, used), used.data.path}


def test_with_no_days_it_is_kept_only_while_the_browser_is_there(store, folder):
    brief = Store(store.root, 0)
    inputs = begun(brief, folder)
    age(record(folder, inputs), RELOAD_SECONDS + 1)
    brief.sweep(present={folder})
    brief.sweep()  # in the middle of a reload
    assert inputs.data.path.exists()
    age(record(folder, inputs), RELOAD_SECONDS + 1)
    brief.sweep()
    assert not folder.exists()


def test_another_tab_does_not_bring_a_deleted_analysis_back(store, folder):
    inputs = begun(store, folder)
    assert store.open(folder, inputs.id) is inputs
    store.delete(folder, inputs.id)
    store.save(folder, inputs)
    assert store.recent(folder) == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [(b'"format":1', b'"format":2', "newer"), (b'"settings"', b'"?"', "damaged")],
)
def test_one_that_cannot_be_read_says_so_and_keeps_its_files(store, folder, old, new, words):
    inputs = begun(store, folder)
    path = record(folder, inputs)
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(Refusal, match=words):
        restarted(store).open(folder, inputs.id)
    assert inputs.data.path.exists()
