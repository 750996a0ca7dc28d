"""What the parts of the generator know about the kernel that they are writing."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection
from enum import Enum
from typing import TypeVar

T = TypeVar("T")
Text = Callable[[], str]

# Each kernel has a few of these, with these chances, so a failure's features hint at its cause.
FEATURES = {
    "guards": 0.4,
    "edges": 0.25,
    "widths": 0.3,
    "arrays": 0.2,
    "structs": 0.15,
    "vectors": 0.15,
    "collectives": 0.45,
    "waits": 0.12,
    "arithmetic": 0.3,
    "math": 0.3,
    "reduction": 0.1,
    "calls": 0.15,
}
NEED_GROUPS = {"collectives", "waits"}

# Where each use of `out` starts. No work-item touches a word of another, but by atomics and waits. The first
# and the last 2000 words belong to the stores beside the guard pages.
PLAIN, REVERSED, RESULT, STRIDED, COUNTERS, LOCKS = 2000, 5999, 6000, 8000, 14000, 14010
FLAGS, MESSAGES, NARROW, QUADS = 15000, 17000, 19000, 22000


class Together(Enum):
    """Who is known to reach a statement together."""

    NOBODY = 0
    LANES = 1
    GROUP = 2


class Context:
    def __init__(self, seed: int, number: int, without: Collection[str]) -> None:
        self.dice = random.Random(f"{seed} {number}")
        self.grouped = self.chance(0.65)
        self.dimensions = self.pick(1, 2)
        self.features = {name for name, chance in FEATURES.items() if self.chance(chance)} - set(without)
        if not self.grouped:
            self.features -= NEED_GROUPS
        self.size, self.groups = self._shape()
        self.counters: list[str] = []  # of the loops around the statement
        self.in_function = False  # other than the kernel's own
        self.reals = self.pick(*[["float"]] * 3, ["double"], ["half"], ["float", "double", "half"])

    def _shape(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The size of a work-group or range, and the count of groups, for at most 2000 work-items."""
        if self.dimensions == 1 and self.grouped:
            return (1, self.pick(64, 64, 256, 100, 7, 16, 16, 32, 320)), (1, 6)
        if self.dimensions == 1:
            return (1, self.pick(1999, 1024, 37)), (0, 0)
        if self.grouped:
            return self.pick((1, 64), (8, 8), (4, 32), (5, 12), (16, 2), (16, 16)), (2, 3)
        return self.pick((40, 50), (300, 3), (7, 64)), (0, 0)

    @property
    def items(self) -> int:
        return self.size[0] * self.size[1] * (self.groups[0] * self.groups[1] or 1)

    def pick(self, *choices: T) -> T:
        return self.dice.choice(choices)

    def one_of(self, *texts: Text) -> str:
        """Like `pick`, but writes only the choice."""
        return self.pick(*texts)()

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def has(self, *features: str) -> bool:
        return not self.features.isdisjoint(features)

    def team(self, together: Together) -> str:
        """A group on which those who are together can call a collective."""
        return "group" if together is Together.GROUP and self.chance(0.4) else "lanes"
