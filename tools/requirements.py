"""Print requirements from pyproject.toml:  python tools/requirements.py EXTRA | lowest

The Makefile installs an extra from this list, because `pip install '.[EXTRA]'` would compile the
kernels again. "lowest" gives constraints that hold each run-time dependency at its lower bound.
"""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]

if sys.argv[1] == "lowest":
    for requirement in project["dependencies"] + extras["plot"]:
        print(re.sub(r">=([\d.]+).*", r"==\1", requirement))
else:
    for requirement in extras[sys.argv[1]]:
        print(*extras["plot"] if requirement == "variate[plot]" else [requirement], sep="\n")
