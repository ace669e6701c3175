#!/usr/bin/env bash
# Two priors with one mean. What does each believe about the sds and the correlation?
set -euo pipefail
variate invwishart stats --df 4,20 --mean '4,0;0,1' --quantiles 0.025,0.5,0.975
