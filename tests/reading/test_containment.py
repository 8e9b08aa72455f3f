import gzip
import io
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
import xlsxwriter

from pca_workbench.cancelling import stopped_by
from pca_workbench.notes import Refusal
from pca_workbench.reading import Limits, containment, read_table
from pca_workbench.reading.containment import contained
from tests.reading.files import assert_is_known_table, rows, xlsx

WORKBOOK = xlsx({"data": rows(written=float)})


def own_id(limits):
    return os.getpid()


def spin(limits):
    while True:
        pass


def crash(limits):
    os._exit(1)


def fail(limits):
    print("a library's chatter")
    raise KeyError("a fault of ours")


def take(megabytes, declares, limits):
    if declares:
        limits.check_memory(megabytes << 20)
    held = b"x" * (megabytes << 20)
    time.sleep(0.3)
    return len(held) >> 20


def one_long_string_in_many_cells():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for row in range(2000):
            sheet.write_row(row, 0, ["long " * 6000] * 20)
    return file.getvalue()


def gzip_bomb():
    return gzip.compress(b"1" * (10 << 20)) * 100


@pytest.mark.parametrize("make", [one_long_string_in_many_cells, gzip_bomb])
def test_a_small_file_that_unfolds_is_refused_and_the_next_is_read(make):
    with pytest.raises(Refusal, match="unfolds to more than"):
        read_table(make(), limits=Limits(memory_bytes=250 << 20))
    assert_is_known_table(read_table(WORKBOOK))


def test_memory_is_granted_to_a_declared_table_only(monkeypatch):
    monkeypatch.setattr(containment, "BASE_BYTES", 150 << 20)
    assert contained(take, 500_000, Limits(), 250, True) == 250
    for size, declares in ((500_000, False), (100, True)):
        with pytest.raises(Refusal, match="far beyond what a file of its size"):
            contained(take, size, Limits(), 250, declares)


def test_endless_work_is_ended(monkeypatch):
    monkeypatch.setattr(containment, "BASE_SECONDS", 0.2)
    child = contained(own_id, 0, Limits())
    with pytest.raises(Refusal, match="still unfolding"):
        contained(spin, 0, Limits())
    assert not psutil.pid_exists(child)


def test_work_that_nobody_wants_is_ended():
    def give_up():
        raise InterruptedError

    child = contained(own_id, 0, Limits())
    with stopped_by(give_up), pytest.raises(InterruptedError):
        contained(spin, 0, Limits())
    assert not psutil.pid_exists(child)


def test_a_crash_is_a_refusal_but_a_fault_of_ours_is_not_hidden():
    with pytest.raises(Refusal, match="damaged"):
        contained(crash, 0, Limits())
    with pytest.raises(KeyError, match="a fault of ours"):
        contained(fail, 0, Limits())


def test_one_child_serves_file_after_file():
    assert contained(own_id, 0, Limits()) == contained(own_id, 0, Limits()) != os.getpid()


def test_threads_read_at_once():
    with ThreadPoolExecutor(3) as pool:
        for table in pool.map(read_table, [WORKBOOK] * 6):
            assert_is_known_table(table)


def test_a_script_without_a_main_guard_runs_once_and_leaves_no_process(tmp_path):
    (tmp_path / "t.xlsx").write_bytes(WORKBOOK)
    (tmp_path / "script.py").write_text(
        "import os, pathlib, psutil\n"
        "from pca_workbench.reading import read_table\n"
        "print(read_table(pathlib.Path('t.xlsx')).n_rows, psutil.Process().children()[0].pid,"
        " flush=True)\n"
        "os._exit(0)\n"
    )
    run = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    count, child = map(int, run.stdout.split())
    assert count == 30
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(child).status() != psutil.STATUS_ZOMBIE:
            assert psutil.Process(child).create_time() > time.time() - 60
            time.sleep(0.05)
