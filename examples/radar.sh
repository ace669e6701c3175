#!/usr/bin/env bash
# A radar that sums N pulses has df = 2N, and ncp = 2N SNR. Thresholds come from its false-alarm
# rates, here for 10 pulses; each then gets a probability of detection at each SNR.
set -euo pipefail
variate ncx2 isf 1e-4 1e-6 1e-8 --df 20 --ncp 0 --format csv |
    variate ncx2 sf --input - --df 20 --ncp 20:80:20 --format table --digits 4
