"""Tables with and without groups. Run as a module, prints how often each is called natural."""

from functools import partial

import numpy as np

from pca_workbench.analysis.result import analyze
from pca_workbench.analysis.rows.segments import segments
from pca_workbench.analysis.settings import Settings
from tests.tables import table_of


def latent(rng, rows, width=8, loading=0.75):
    """Standard normal columns that follow two factors in turn."""
    factors = rng.normal(size=(rows, 2))[:, np.arange(width) % 2]
    return loading * factors + np.sqrt(1 - loading**2) * rng.normal(size=(rows, width))


def cut(values, *cuts):
    return np.digitize(values, cuts).astype(float)


def lettered(codes):
    return np.array(list("abcd"))[codes.astype(int)]


CLOUDS = {
    "normal": latent,
    "skewed": lambda rng, rows: np.exp(latent(rng, rows)),
    "heavy-tailed": lambda rng, rows: latent(rng, rows) / np.sqrt(rng.chisquare(3, (rows, 1))),
    "evenly filled": lambda rng, rows: rng.random((rows, 2)) @ rng.normal(size=(2, 5)),
    "ratings": lambda rng, rows: cut(latent(rng, rows), -1.2, -0.4, 0.4, 1.2),
    "ratings at their ceiling": lambda rng, rows: cut(latent(rng, rows), -2, -1.3, -0.7, 0),
    "yes or no": lambda rng, rows: cut(latent(rng, rows), 0),
    "related categories": lambda rng, rows: lettered(cut(latent(rng, rows), -0.5, 0.5)),
    "unrelated categories": lambda rng, rows: lettered(rng.integers(3, size=(rows, 3))),
    "wide": lambda rng, rows: latent(rng, rows, 320, 0.5),
}


def grouped(rng, rows, groups, apart=6):
    """Round groups whose centres are all so many standard deviations apart."""
    corners = np.linalg.qr(rng.normal(size=(30, groups)))[0].T * apart / np.sqrt(2)
    return corners[np.arange(rows) % groups] + rng.normal(size=(rows, 30))


def natural_counts(draw, rows, tables):
    """The suggested count of each drawn table that is called natural."""
    rng, counts = np.random.default_rng(rows), []
    for _ in range(tables):
        columns = {f"v{index}": cells for index, cells in enumerate(draw(rng, rows).T)}
        roles = tuple((name, "feature") for name in columns)
        table = table_of(columns | {"constant": np.zeros(rows)})
        found = segments(analyze(table, Settings(roles=roles)))
        counts += [found.count] * found.natural
    return counts


if __name__ == "__main__":
    SIZES, TABLES = (20, 60, 200, 1_000), 50
    print(f"Called natural, of {TABLES} tables of {SIZES} rows")
    for kind, cloud in CLOUDS.items():
        print(kind, [len(natural_counts(cloud, rows, TABLES)) for rows in SIZES], flush=True)
    for apart in (4, 5, 6):
        three = partial(grouped, groups=3, apart=apart)
        found = [natural_counts(three, rows, TABLES) for rows in SIZES]
        print(f"three groups {apart} SD apart, counted right", [each.count(3) for each in found])
