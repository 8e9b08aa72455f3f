"""Times prince in a process of its own, with the arguments and output of engine_prcomp.R."""

import sys
import time
import tracemalloc

import numpy as np
import pandas as pd
import prince


def main() -> None:
    n, p, k = map(int, sys.argv[2:])
    frame = pd.DataFrame(np.fromfile(sys.argv[1]).reshape((n, p), order="F"))
    prince.PCA(n_components=2).fit_transform(frame.iloc[:10, :3])
    model = prince.PCA(n_components=k, random_state=0)
    start = time.perf_counter()
    model.fit_transform(frame)
    seconds = time.perf_counter() - start
    tracemalloc.start()
    prince.PCA(n_components=k, random_state=0).fit_transform(frame)
    print(seconds, tracemalloc.get_traced_memory()[1], *model.eigenvalues_)


if __name__ == "__main__":
    main()
