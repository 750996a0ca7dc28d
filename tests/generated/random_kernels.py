"""Writes a SYCL program of seeded random kernels, which prints "ok" if each computes what the host does.

The kernels are free of races and undefined behaviour, so this holds on every device and code path.
usage: random_kernels.py SEED COUNT FILE
The program takes the number of kernels to run.
"""

import random
import sys
from pathlib import Path

VARIABLES = ["a", "b", "c", "d"]

PROLOGUE = """#include "generated/compare.hpp"

int main(int count, char **arguments) {
comparison all(count > 1 ? std::atoi(arguments[1]) : INT_MAX);"""


class Kernel:
    """`together` is who is known to reach a statement together: "group", "lanes" (a sub-group) or ""."""

    def __init__(self, dice):
        self.dice = dice
        self.grouped = dice.random() < 0.7
        self.collectives = self.grouped and dice.random() < 0.5
        self.counters = []

    def pick(self, *choices):
        return self.dice.choice(choices)

    def constant(self):
        return f"{self.pick(0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 33, 64, 100, 255, 2**31, 2**32 - 3)}U"

    def leaf(self):
        ids = ["id", "id", "u32(x)", "u32(y)"] + ["own", "own", "lane", "team"] * self.grouped
        return self.pick(self.constant(), "seed", *VARIABLES, *ids, *self.counters)

    def index(self):
        small = self.dice.randrange(5)
        return self.pick(
            f"id + {small}",
            f"int(id) * {small} + 1",
            "5000 - id",
            f"(id ^ {self.constant()}) % words",
            f"(id + {self.leaf()}) % words",
            f"id / {self.pick(2, 32, 50)}",
            f"sycl::clamp(int(id) - {small}, 0, 90)",
            f"{self.value(1)} % words",
        )

    def value(self, depth=2):
        if depth == 0:
            return self.leaf()
        x, y = self.value(depth - 1), self.value(self.dice.randrange(depth))
        forms = [
            lambda: f"({x} {self.pick(*'++--*&|^')} {y})",
            lambda: f"({x} {self.pick(*'++--*&|^')} {self.constant()})",
            lambda: f"({x} {self.pick('<<', '>>')} {self.dice.randrange(8)})",
            lambda: f"({x} {self.pick(*'/%')} ({y} | 1))",
            lambda: f"u32(int({x}) {self.pick('>>', '/', '%')} {self.pick(1, 4, 7)})",
            lambda: f"u32({self.pick('char', 'short', 'uint8_t')}({x}))",
            lambda: f"u32((u64({x}) * {y} + long(int({x}))) {self.pick('>> 13', '/ 1001', '% (seed | 1)')})",
            lambda: f"sycl::{self.pick('min', 'max')}({x}, {y})",
            lambda: f"({self.condition(0)} ? {x} : {y})",
            lambda: f"u32(float({x} % 999) * 2 + 1)",
            lambda: f"in[{self.index()}]",
            lambda: f"u32(reinterpret_cast<const uint8_t *>(in)[{self.index()}])",
            lambda: f"mine[{x} % 6]",
        ]
        return self.pick(*forms)()

    def condition(self, depth=1):
        relation = self.pick("<", "<=", ">", ">=", "==", "!=")
        x, y = self.value(depth), self.pick(self.constant(), self.leaf())
        return self.pick(f"{x} {relation} {y}", f"int({x}) {relation} int({y})", f"{x} % 3 == 0")

    def shared_value(self, together):
        """A value that is the same in all who are together."""
        return self.pick("seed", "team", "team + seed", *["own / 32"] * (together == "lanes"))

    def simple(self, together):
        target, x = self.pick(*VARIABLES), self.value()
        forms = [f"{target} += {x};"] * 3 + [
            f"{target} = {x};",
            f"mine[{self.value(1)} % 6] ^= {x};",
            f"out[{self.pick('id', 'id + 2000', '5999 - id')}] = {x};",
            f"out[8000 + id * 3 + {self.dice.randrange(3)}] += {x};",
            f"counter<address_space::global_space>(out[words - 1 - {self.value(1)} % 5]) += {x};",
        ]
        if together == "group":
            forms += [
                f"tile[own] = {x}; item.barrier(); {target} += tile[{self.value(1)} % size]; item.barrier();",
                (
                    f"tile[own] = 0; item.barrier(); "
                    f"counter<address_space::local_space>(tile[{self.value(1)} % size]) += {x}; "
                    f"item.barrier(); {target} ^= tile[own];"
                ),
            ]
        if together and self.collectives:
            team = "item.get_group()" if together == "group" and self.dice.random() < 0.4 else "lanes"
            operation = f"sycl::{self.pick('plus', 'bit_xor', 'maximum', 'minimum')}<>()"
            forms += [
                f"{target} += reduce_over_group({team}, {self.pick('u32', 'int', 'u64')}({x}), {operation});",
                f"{target} += exclusive_scan_over_group({team}, u32({x}), {operation});",
                f"{target} += any_of_group({team}, {self.condition()});",
                f"{target} += select_from_group(lanes, u32({x}), {self.value(1)} % width);",
                f"{target} += shift_group_{self.pick('left', 'right')}(lanes, u32({x}), {self.pick(1, 5)});",
            ]
        return self.pick(*forms)

    def statement(self, depth, together):
        kind = self.dice.random() if depth > 0 else 1
        if kind < 0.12 and together:
            inner = self.pick(together, "lanes")
            return f"if (({self.shared_value(inner)}) % 2) {self.block(depth - 1, inner)}"
        if kind < 0.3:
            otherwise = self.pick("", f" else {self.block(depth - 1, '')}")
            return f"if ({self.condition()}) {self.block(depth - 1, '')}{otherwise}"
        if kind < 0.45:
            stays = together and self.dice.random() < 0.5
            bound = self.shared_value(together) if stays else self.value(1)
            name = f"i{depth}"
            self.counters.append(name)
            body = self.block(depth - 1, together if stays else "", can_leave=not stays)
            self.counters.pop()
            return f"for (u32 {name} = 0, end = ({bound}) % 7; {name} < end; ++{name}) {body}"
        if kind < 0.5 and not self.grouped:
            return f"if ({self.condition()} && c % 4 == 0) return;"
        return self.simple(together)

    def block(self, depth, together, can_leave=False):
        lines = [self.statement(depth, together) for _ in range(self.dice.randint(1, 3))]
        if can_leave and self.dice.random() < 0.6:
            jump = f"if ({self.condition()}) {self.pick('break', 'continue')};"
            lines.insert(self.dice.randint(0, len(lines)), jump)
        return "{\n" + "\n".join(lines) + "\n}"

    def launch(self):
        """Returns the kind of launch, its size and the ids, for at most 2000 work-items."""
        if not self.grouped:
            size = self.pick((1, 1999), (1, 37), (40, 50), (300, 3), (7, 64))
            return (
                "range",
                size,
                "const size_t x = item[1], y = item[0];\nconst u32 id = item.get_linear_id();",
            )
        size = self.pick((1, 64), (1, 256), (1, 100), (1, 7), (8, 8), (4, 32), (5, 12), (16, 2), (1, 320))
        ids = (
            f"const u32 size = {size[0] * size[1]};\n"
            "const size_t x = item.get_local_id(1), y = item.get_local_id(0);\n"
            "const auto lanes = item.get_sub_group();\n"
            "const u32 id = item.get_global_linear_id(), own = item.get_local_linear_id(), "
            "team = item.get_group_linear_id(), lane = lanes.get_local_linear_id(), "
            "width = lanes.get_local_linear_range();"
        )
        return "groups", size, ids

    def text(self):
        body = [self.statement(3, "group" if self.grouped else "") for _ in range(self.dice.randint(2, 5))]
        # Work-items that have returned hold up no barrier.
        if self.grouped and self.dice.random() < 0.5:
            leaving = f"if (given.may_return && ({self.condition()})) return;"
            body += [leaving, "item.barrier();", self.statement(2, "")]
        kind, (rows, columns), ids = self.launch()
        return "\n".join(
            [
                f"all.{kind}({{{rows}, {columns}}}, {self.dice.randrange(99)},",
                "[](auto item, const auto &tile, inputs given) {",
                "const u32 *in = given.in, seed = given.seed;\nu32 *out = given.out;",
                ids,
                "u32 a = in[id], b = id, c = seed, d = 1, mine[6] = {1, id, 3, a};",
                *body,
                "out[6000 + id] = a * 3 + b * 5 + c * 7 + d * 11 + mine[a % 6];",
                "});",
            ]
        )


if __name__ == "__main__":
    seed, count, path = sys.argv[1:]
    kernels = [Kernel(random.Random(f"{seed} {number}")).text() for number in range(int(count))]
    Path(path).write_text("\n".join([PROLOGUE, *kernels, "return all.verdict();\n}\n"]))
