#!/usr/bin/env bash
# Critical values of the condition number of four uncorrelated variables, for each df.
set -euo pipefail
variate wishart sample --dim 4 --df 10:50:10 --emit condition --summary --quantiles 0.95,0.999 \
    -n 200000 --seed 1
