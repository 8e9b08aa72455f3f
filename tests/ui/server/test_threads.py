import os
import subprocess
import sys

import pytest

# The limits belong to a whole process, so they are tried in a new one.
VISITORS = """
from concurrent.futures import ThreadPoolExecutor
import numpy
from threadpoolctl import threadpool_info
from pca_workbench.ui.server.threads import cores_to_fit, use_one_thread

def now():
    print(threadpool_info()[0]["num_threads"])

def fit(side):
    with cores_to_fit(side, side, alone=True):
        now()

now()
use_one_thread()
for side in (5000, 100, 5000):
    with ThreadPoolExecutor() as visitor:
        visitor.submit(fit, side).result()
now()
"""


def test_only_a_large_fit_gets_every_core_and_gives_them_back():
    unlimited = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    command = [sys.executable, "-c", VISITORS]
    run = subprocess.run(command, capture_output=True, check=True, env=unlimited)
    cores, *used = map(int, run.stdout.split())
    if cores == 1:
        pytest.skip("The matrix library has one thread here.")
    assert used == [cores, 1, cores, 1]
