"""Reads the Markdown of the manual's pages."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NoReturn

CODE_BLOCK = re.compile(r"^ *```(?P<language>\w*)\n(?P<code>.*?)^ *```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?P<target>[^)\s]+)[^)]*\)")


def blank_out(pattern: re.Pattern[str], text: str) -> str:
    """Replaces each match with spaces, so that positions and line numbers stay."""
    return pattern.sub(lambda match: re.sub(r".", " ", match[0]), text)


def links(text: str) -> Iterator[re.Match[str]]:
    """Leaves out what only looks like a link, such as a lambda's `[=](size_t i)`."""
    return LINK.finditer(blank_out(re.compile(r"`[^`]*`"), blank_out(CODE_BLOCK, text)))


def place(page: Path, match: re.Match[str]) -> str:
    line = match.string.count("\n", 0, match.start()) + 1
    return f"{page}:{line}"


def report(faults: Iterable[str]) -> NoReturn:
    sys.exit("\n".join(faults) or 0)
