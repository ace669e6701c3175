#!/usr/bin/env bash
# A gate on a cdf. Put your own program, which adds a column named cdf, in the middle of the pipe.
set -euo pipefail
variate validate points --law ncx2 -n 1000 | variate ncx2 cdf --input - |
    variate validate values --law ncx2 -o cdf.xml
