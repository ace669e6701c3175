"""One seeded stream of Wishart draws, split over a Dask cluster. The parts equal a single run.

The covariance is that of four stock indices, from the prices of Erste Bank AG, Vienna.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from dask.distributed import Client

from variate import wishart

DRAWS, PARTS, SEED = 200_000, 8, 1


def main():
    path = Path(__file__).with_name("data") / "eustock_covariance.csv"
    law = wishart(20, pd.read_csv(path, index_col=0))  # Checked once, and sent to each worker.
    size = DRAWS // PARTS

    # Two workers on this machine. To use a real cluster, pass its scheduler's address instead.
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        futures = [
            client.submit(law.sample, size, seed=SEED, start=start, threads=1)
            for start in range(0, DRAWS, size)
        ]
        parts = client.gather(futures)

    if not np.array_equal(np.concatenate(parts), law.sample(DRAWS, seed=SEED)):
        raise SystemExit("The parts differ from the single run.")
    print(f"The {PARTS} parts equal the single run.")


if __name__ == "__main__":
    main()
