#!/usr/bin/env bash
# Each batch's posterior is the next one's prior. The last is that of all the rows in one run.
set -euo pipefail
data=$(dirname "$0")/data/setosa_batch
variate gibbs covariance "${data}1.csv" --prior-scale 0.1 --seed 1 --format json |
    variate gibbs covariance "${data}2.csv" --prior-from - --seed 1 --format json |
    variate gibbs covariance "${data}3.csv" --prior-from - --seed 1
