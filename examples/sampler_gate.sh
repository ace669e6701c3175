#!/usr/bin/env bash
# A gate on a sampler. Put your own in place of the first command of the pipe.
set -euo pipefail
variate wishart sample --df 6 --scale '2,0.5;0.5,1' -n 20000 --seed 1 |
    variate validate draws --df 6 --scale '2,0.5;0.5,1' --min-draws 20000 -o sampler.xml
