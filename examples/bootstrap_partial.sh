#!/usr/bin/env bash
# A parametric bootstrap of 50 flowers: 95% intervals for their partial correlations.
set -euo pipefail
variate cov "$(dirname "$0")/data/iris_setosa.csv" --method sample |
    variate wishart sample --df 49 --mean - --emit partial --summary --quantiles 0.025,0.975 --seed 1
