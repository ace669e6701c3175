"""Compare two species of iris, check the test's assumption, and plan a smaller follow-up.

The measurements are those of Anderson (1935), as Fisher (1936) published them.
"""

from pathlib import Path

import pandas as pd

from variate import inference, power

iris = pd.read_csv(Path(__file__).with_name("data") / "iris.csv")
sepals = iris.loc[iris.Species != "setosa", ["Sepal.Length", "Sepal.Width", "Species"]]

means = inference.mean_test(sepals, by="Species")
print(f"Do the sepals differ? Wilks' lambda is {means.statistic:.3f}, p = {means.p_value:.2g}.")

spreads = inference.equal_cov_test(sepals, by="Species")
print(f"That test assumes equal covariances. For those, p = {spreads.leading_p_value:.2g}.")

# For two groups of n, T² is both df2 times Roy's root and n/2 times the squared distance.
distance = (means.df2 * means.roy / (means.rows / 4)) ** 0.5
plan = power.solve(power.hotelling("two", 2), effect=distance, power=0.9)
print(f"At a distance of {distance:.2f}, {plan.n} flowers of each species give 90% power.")
