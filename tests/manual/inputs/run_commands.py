"""run_commands.py PAGE...: runs the `$` lines of each console block in the current folder.

A command must print each line that the page shows under it. Where the page shows none, it must succeed.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from pages import CODE_BLOCK, place, report


def faults(page: Path) -> Iterator[str]:
    blocks = [block for block in CODE_BLOCK.finditer(page.read_text()) if block["language"] == "console"]
    if not blocks:
        yield f"{page} has no console block"
    for block in blocks:
        for step in re.split(r"^\$ ", block["code"], flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            result = subprocess.run(command, shell=True, check=False, capture_output=True, text=True)
            printed = result.stdout + result.stderr
            if not set(shown) <= set(printed.splitlines()) or (result.returncode and not shown):
                yield f"{place(page, block)}: '{command}' exits with {result.returncode} after:\n{printed}"


report(fault for name in sys.argv[1:] for fault in faults(Path(name)))
