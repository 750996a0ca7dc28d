"""check_code.py PAGE...: each block of C++ or CUDA must come from the example that the page last linked to.

A block with an #include is the whole file, less its opening comment. Any other is a run of its lines.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent

from pages import CODE_BLOCK, links, place, report


def is_quoted(code: str, source: str) -> bool:
    if "#include" in code:
        return code == re.sub(r"\A(//.*\n)*", "", source)
    lines = source.splitlines(keepends=True)
    count = code.count("\n")
    return any(dedent("".join(lines[first : first + count])) == code for first in range(len(lines)))


def faults(page: Path) -> Iterator[str]:
    text = page.read_text()
    sources = [link for link in links(text) if link["target"].endswith((".cpp", ".hpp", ".cu"))]
    for block in CODE_BLOCK.finditer(text):
        if block["language"] not in ("cpp", "cuda"):
            continue
        earlier = [link["target"] for link in sources if link.start() < block.start()]
        if not earlier:
            yield f"{place(page, block)}: no link to an example comes before this code"
        elif not is_quoted(block["code"], (page.parent / earlier[-1]).read_text()):
            yield f"{place(page, block)}: this code differs from {earlier[-1]}"


report(fault for name in sys.argv[1:] for fault in faults(Path(name)))
