"""The engine's time, memory and error beside its peers', printed as Markdown tables.

python -m benchmarks.engine [shapes] [peers] [extras] [--one-core]
"""

import argparse
import importlib.util
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy import linalg
from sklearn import decomposition
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from pca_engine import PCA, Matrix, Vector

SHAPES = [
    (178, 13, 2),
    (1_797, 64, 10),
    (100_000, 200, 10),
    (1_000_000, 50, 10),
    (70_000, 784, 50),
    (4_000, 4_000, 10),
    (200, 20_000, 10),
]
LAYOUTS = [("C", "float64"), ("F", "float64"), ("C", "float32"), ("F", "float32")]
PEER_CAP_SECONDS = 12
HERE = Path(__file__).parent

Clock = Callable[[], float]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: float
    error: float


def make_table(n: int, p: int) -> Matrix:
    """Up to 100 fading factors plus noise, about means near 100, exact in float32 too."""
    generator, factors = np.random.default_rng(1), min(n, p, 100)
    strengths = 3 / np.arange(1, factors + 1)
    scores = generator.standard_normal((n, factors)) * strengths
    table = scores @ generator.standard_normal((factors, p))
    table += generator.standard_normal((n, p), dtype=np.float32)
    table += generator.uniform(50, 150, p)
    return table.astype(np.float32).astype(np.float64)


def reference_variances(table: Matrix, k: int, scale: bool) -> Vector:
    """From SciPy, on a centred copy. Leading eigenvalues this large are good to 13 digits."""
    centred = table - table.mean(axis=0)
    if scale:
        centred /= centred.std(axis=0)
    tall = centred if len(centred) >= centred.shape[1] else centred.T
    return linalg.eigvalsh(tall.T @ tall)[::-1][:k] / (len(table) - 1)


def relative_error(found: Vector, expected: Vector) -> float:
    return float(np.abs(found / expected - 1).max())


def ours(table: Matrix, k: int | str, scale: bool) -> Vector:
    pca = PCA(k, scale=scale)
    pca.fit_transform(table)
    return pca.explained_variance_


def theirs(table: Matrix, k: int | str, scale: bool) -> Vector:
    pca = decomposition.PCA(k, random_state=0)
    pca.fit_transform(StandardScaler().fit_transform(table) if scale else table)
    return pca.explained_variance_


def seconds_for(work: Callable[[], object], clock: Clock) -> float:
    start = clock()
    work()
    return clock() - start


def best_seconds(work: Callable[[], object], clock: Clock) -> float:
    """The best of two runs, and of more where they are short."""
    time.sleep(0.1)  # numpy and SciPy each have a pool of threads, which spin on after a call
    runs = [seconds_for(work, clock) for _ in range(2)]
    while sum(runs) < 0.2:
        runs.append(seconds_for(work, clock))
    return min(runs)


def measure(work: Callable[[], Vector], expected: Vector, clock: Clock) -> Measurement:
    tracemalloc.start()
    error = relative_error(work(), expected)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Measurement(best_seconds(work, clock), peak, error)


def product_limit(table: Matrix, k: int, clock: Clock) -> float:
    """The bare float64 products of the route that runs, for tables that get a direct one."""
    tall = table if len(table) >= table.shape[1] else table.T
    axes = np.ones((k, table.shape[1]))
    return best_seconds(lambda: (tall.T @ tall, axes @ table.T), clock)


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def heading(*names: str) -> str:
    return f"\n{row(*names)}\n{row(*['---'] * len(names))}"


def milliseconds(seconds: float) -> str:
    return f"{1e3 * seconds:,.{2 if seconds < 0.01 else 0}f}"


def megabytes(count: float) -> str:
    return f"{count / 1e6:,.1f}"


def comparison(engine: Measurement, peer: Measurement) -> list[str]:
    return [
        f"{milliseconds(engine.seconds)} / {milliseconds(peer.seconds)}",
        f"{peer.seconds / engine.seconds:.1f}x",
        f"{megabytes(engine.peak_bytes)} / {megabytes(peer.peak_bytes)}",
        f"{engine.error:.0e} / {peer.error:.0e}",
    ]


def compare_shapes(clock: Clock) -> None:
    """Against scikit-learn, with and without standardising. Each pair is ours / theirs."""
    lines: dict[bool, list[str]] = {True: [], False: []}
    ratios: dict[bool, list[float]] = {True: [], False: []}
    for n, p, k in SHAPES:
        source = make_table(n, p)
        limit = milliseconds(product_limit(source, k, clock)) if n != p else ""
        for scale in lines:
            expected = reference_variances(source, k, scale)
            for order, dtype in LAYOUTS if scale else LAYOUTS[::3]:
                table = np.asarray(source, dtype=dtype, order=order)  # type: ignore[call-overload]
                engine, peer = (
                    measure(partial(fit, table, k, scale), expected, clock)
                    for fit in (ours, theirs)
                )
                ratios[scale].append(peer.seconds / engine.seconds)
                label = f"{n:,} x {p:,}, {k}", f"{order} {dtype}"
                lines[scale].append(row(*label, *comparison(engine, peer), limit))
    for scale, title in ((True, "StandardScaler + PCA"), (False, "Bare PCA")):
        names = "Time, ms", "Speed-up", "Peak, MB", "Error", "Products alone, ms"
        print(heading(f"{title}: shape, k", "Layout", *names), *lines[scale], sep="\n")
        print(f"\nGeometric mean: {statistics.geometric_mean(ratios[scale]):.1f}x", flush=True)


def run_peer(command: list[str], expected: Vector) -> str:
    try:
        output = subprocess.check_output(command, timeout=PEER_CAP_SECONDS, text=True)
    except subprocess.TimeoutExpired:
        return f"stopped at {PEER_CAP_SECONDS} s"
    seconds, peak, *variances = map(float, output.split())
    return summary(Measurement(seconds, peak, relative_error(np.array(variances), expected)))


def summary(result: Measurement) -> str:
    return (
        f"{milliseconds(result.seconds)} ms, {megabytes(result.peak_bytes)} MB, {result.error:.0e}"
    )


def compare_peers(_: Clock) -> None:
    """Against prince and prcomp, standardised. They run once, so all three use the wall clock."""
    peers = {}
    if importlib.util.find_spec("prince"):
        peers["prince"] = [sys.executable, "-Wignore", str(HERE / "engine_prince.py")]
    if shutil.which("Rscript"):
        peers["R prcomp"] = ["Rscript", str(HERE / "engine_prcomp.R")]
    print(heading("Shape, k", "Engine", *peers))
    for n, p, k in SHAPES:
        table = np.asfortranarray(make_table(n, p))
        expected = reference_variances(table, k, scale=True)
        engine = measure(partial(ours, table, k, True), expected, time.perf_counter)
        with tempfile.TemporaryDirectory() as folder:
            table.T.tofile(path := Path(folder, "table"))
            arguments = [str(value) for value in (path, n, p, k)]
            # Both report the eigenvalues of the correlation matrix.
            cells = [run_peer(peer + arguments, expected * (n - 1) / n) for peer in peers.values()]
        print(row(f"{n:,} x {p:,}, {k}", summary(engine), *cells), flush=True)


def compare_extras(clock: Clock) -> None:
    table = make_table(2_000, 500)
    print(heading("Measure", "Engine", "scikit-learn"))
    cells = []
    for fit in (ours, theirs):
        start = clock()
        kept = len(fit(table, "mle", False))
        cells.append(f"{milliseconds(clock() - start)} ms, {kept} components")
    print(row('`"mle"` at 2,000 x 500', *cells))
    imports = (import_seconds(module) for module in ("pca_engine", "sklearn.decomposition"))
    print(row("Import, after numpy", *(f"{milliseconds(seconds)} ms" for seconds in imports)))


def import_seconds(module: str) -> float:
    code = (
        f"import numpy, time; now = time.thread_time; t = now(); import {module}; print(now() - t)"
    )
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))


def main() -> None:
    parts = {"shapes": compare_shapes, "peers": compare_peers, "extras": compare_extras}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument(
        "--one-core", action="store_true", help="one thread and CPU time, for a busy machine"
    )
    options = parser.parse_args()
    with threadpool_limits(1 if options.one_core else None):
        for name in options.parts or parts:
            parts[name](time.process_time if options.one_core else time.perf_counter)


if __name__ == "__main__":
    main()
