"""Fails if modules in the given folders of a source tree include each other. A module is a header with its source."""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

root = Path(sys.argv[1])
includes: defaultdict[str, set[str]] = defaultdict(set)
for path in (path for folder in sys.argv[2:] for path in (root / folder).rglob("*.?pp")):
    module = str(path.relative_to(root).with_suffix(""))
    includes[module] |= set(re.findall(r'#include "(.*)\.hpp"', path.read_text())) - {module}

if not includes:
    sys.exit(f"{root} has no such sources")
try:
    graphlib.TopologicalSorter(includes).prepare()
except graphlib.CycleError as cycle:
    sys.exit("these include each other: " + " <- ".join(cycle.args[1]))
