"""Puts statements together into kernels, and kernels into a file.

The kernels are free of races and undefined behaviour. Each line is a whole statement, or opens or closes a
block, so a failing kernel can be cut down by deleting lines.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial

import aggregates
import cooperation
import guards
import integers
import reals
from context import RESULT, Context, Text, Together

STATEMENTS = {
    "guards": guards.statement,
    "edges": guards.edge_statement,
    "widths": integers.width_statement,
    "arrays": aggregates.array_statement,
    "structs": aggregates.struct_statement,
    "vectors": aggregates.vector_statement,
    "waits": cooperation.lock_statement,
    "arithmetic": reals.arithmetic_statement,
    "math": reals.math_statement,
}
VARIABLES = {
    "widths": integers.width_variables,
    "arrays": aggregates.array_variables,
    "structs": aggregates.struct_variables,
    "vectors": aggregates.vector_variables,
}


class Kernel(Context):
    """A kernel depends only on the seed, its number and the features that are left out."""

    def __init__(self, seed: int, number: int, without: Collection[str]) -> None:
        super().__init__(seed, number, without)
        self.number = number
        self.definition = self._definition()
        self.entry = self._entry()

    def _special(self, together: Together) -> list[Text]:
        """What writes a statement, for each of the kernel's features."""
        forms: list[Text] = [partial(write, self) for name, write in STATEMENTS.items() if self.has(name)]
        if together is not Together.NOBODY and self.has("collectives"):
            forms.append(lambda: cooperation.collective_statement(self, together))
            if self.has("arithmetic", "math"):
                forms.append(lambda: reals.collective_statement(self, together))
        return forms

    def _simple(self, together: Together) -> str:
        if together is Together.GROUP and self.chance(0.2):
            return cooperation.local_memory_statement(self)
        return self.one_of(lambda: integers.statement(self), *self._special(together))

    def _shared_value(self, together: Together) -> str:
        """A value that is the same in all who are together."""
        return self.pick("seed", "team", "team + seed", *["own / 32"] * (together is Together.LANES))

    def _loop(self, depth: int, together: Together) -> list[str]:
        name = f"turn{depth}"
        stays = together is not Together.NOBODY and self.chance(0.6)
        votes = stays and self.has("collectives") and self.chance(0.5)
        bound = self._shared_value(together) if stays and not votes else integers.value(self, 1)
        bound = self.pick(*[f"u32({bound}) % 7"] * 3, "given.trips % 7")
        # With a vote the lanes have their own trip counts, but stay together until the last is done.
        test = f"any_of(lanes, {name} < end)" if votes else f"{name} < end"
        self.counters.append(name)
        body = self._block(depth, Together.LANES if votes else together if stays else Together.NOBODY)
        if votes:
            body.append(f"  if ({name} < end) {{ {self._simple(Together.NOBODY)} }}")
        if not stays and self.chance(0.6):
            body.append(f"  if ({integers.condition(self)}) {self.pick('break', 'continue')};")
            if self.chance(0.5):
                body.append(f"  {self._simple(Together.NOBODY)}")
        self.counters.pop()
        return [f"for (u32 {name} = 0, end = {bound}; {test}; ++{name}) {{", *body, "}"]

    def _recursion(self, depth: int, together: Together) -> list[str]:
        name = f"turn{depth}"
        stays = together is not Together.NOBODY and self.chance(0.5)
        inner = together if stays else Together.NOBODY
        levels = f"u32({self._shared_value(together) if stays else integers.value(self, 1)}) % 4"
        self.counters.append(name)
        call = f"again(again, {name} - 1)"
        body = [
            f"  u32 kept[2] = {{{integers.value(self)}, {integers.value(self, 1)}}};",
            *self._block(depth, inner),
            self.pick(
                f"  if ({name} > 0) kept[1] ^= {call};",
                f"  for (u32 k = 0; k < {name}; ++k) if ((k + seed) % 3) kept[k % 2] += {call};",
                f"  if ({name} > 0) return {call};",
            ),
            *self._block(depth, inner),
            f"  return kept[0] + kept[{self.pick('1', 'a % 2')}];",
        ]
        self.counters.pop()
        return [
            f"{{ const u32 got = recur({levels}, [&](auto &again, u32 {name}) -> u32 {{",
            *body,
            "}); b += got; }",
        ]

    def _call(self, depth: int, together: Together) -> list[str]:
        outer, self.in_function = self.in_function, True
        if self.chance(0.6):
            lines = self._recursion(depth, together)
        else:
            first, second = (self._block(depth, Together.NOBODY) for _ in range(2))
            lines = [f"call_virtually({integers.condition(self)}, [&] {{", *first, "}, [&] {", *second, "});"]
        self.in_function = outer
        return lines

    def _statement(self, depth: int, together: Together) -> list[str]:
        if depth > 0 and self.has("calls") and self.chance(0.2):
            return self._call(depth, together)
        kind = self.dice.random() if depth > 0 else 1
        if kind < 0.1 and together is not Together.NOBODY:
            inner = self.pick(together, Together.LANES)
            return [f"if (({self._shared_value(inner)}) % 2) {{", *self._block(depth, inner), "}"]
        if kind < 0.27:
            lines = [f"if ({integers.condition(self)}) {{", *self._block(depth, Together.NOBODY)]
            if self.chance(0.4):
                lines += ["} else {", *self._block(depth, Together.NOBODY)]
            return [*lines, "}"]
        if kind < 0.47:
            return self._loop(depth, together)
        if kind < 0.5 and not self.grouped and not self.in_function:
            return [f"if ({integers.condition(self)} && a % 4 == 0) return stable_float;"]
        return [self._simple(together)]

    def _block(self, depth: int, together: Together) -> list[str]:
        count = self.pick(1, 1, 2, 2, 3)
        return [f"  {line}" for _ in range(count) for line in self._statement(depth - 1, together)]

    def _body(self) -> list[str]:
        together = Together.GROUP if self.grouped else Together.NOBODY
        statements = [self._statement(self.pick(1, 2, 3), together) for _ in range(self.dice.randint(1, 3))]
        # Nested statements may never run, so each feature also has some that surely do.
        for write in self._special(together):
            statements += [[write()] for _ in range(self.pick(1, 2, 3))]
        if self.has("calls"):
            statements.append(self._call(self.pick(1, 2), together))
        # Few floating-point statements meet the captured number that would get them rewritten.
        for name in "arithmetic", "math":
            statements += [[STATEMENTS[name](self)] for _ in range(3 * self.has(name))]
        self.dice.shuffle(statements)
        if self.has("waits") and self.chance(0.7):
            statements.insert(self.dice.randint(0, len(statements)), [cooperation.chain_statement(self)])
        # Work-items that have returned hold up no barrier.
        if self.grouped and not self.has("reduction") and self.chance(0.25):
            leave = f"if (given.may_return && a % 2 && ({integers.condition(self)})) return 0;"
            statements += [[leave, "barrier(group);"], self._statement(2, Together.NOBODY)]
        return [line for statement in statements for line in statement]

    def _definition(self) -> str:
        before = [
            "const u32 *in = given.in, seed = given.seed, id = at.id; u32 *out = given.out;",
            "const size_t x = at.x, y = at.y;",
        ]
        if self.grouped:
            before += [
                "const u32 own = at.own, team = at.team, lane = at.lane, width = at.width; u32 *tile = at.tile;",
                f"const u32 size = {self.size[0] * self.size[1]}; own_work_group<{self.dimensions}> group;",
            ]
        before += ["u32 a = in[id], b = id, c = seed, d = 1, mine[6] = {1, id, 3, a};"]
        before += [f"float stable_float = {'given.float_in[id]' if self.has('reduction') else 1};"]
        after = [f"out[{RESULT} + id] = a * 3 + b * 5 + c * 7 + d * 11 + mine[a % 6];"]
        for name, variables in VARIABLES.items():
            if self.has(name):
                declarations, terms = variables()
                before += declarations
                after.append(f"out[{RESULT} + id] += {' + '.join(terms)};")
        if self.has("arithmetic", "math"):
            declarations, stores = reals.variables(self)
            before += declarations
            after += stores
        lines = [*before, "", *self._body(), "", *after, "return stable_float;"]
        # The attribute spares optimising the oracle's copy. Device code does not keep it.
        head = f"[[clang::optnone]] static float kernel_{self.number}(const place &at, const arguments &given) {{"
        return "\n".join([head, *(f"  {line}".rstrip() for line in lines), "}"])

    def _entry(self) -> str:
        name = f"kernel_{self.number}"
        reduces = f"reduction_into::{self.pick('usm', 'buffer') if self.has('reduction') else 'nothing'}"
        submit = f"submit<{self.number}, {name}, {self.dimensions}, {str(self.grouped).lower()}, {reduces}>"
        shape = ", ".join(f"{{{rows}, {columns}}}" for rows, columns in (self.size, self.groups))
        seed = self.dice.getrandbits(self.pick(2, 8, 32))
        captured = f"{seed}U, {self.pick(0, 1, 1, 2, 3, 4, 5, 8, 17)}, {reals.captures(self)}"
        return f"{{{self.number}, {name}, {submit}, {reduces}, {{{shape}}}, {{{captured}}}}},"


def source_of(kernels: Sequence[Kernel]) -> str:
    return "\n".join(
        [
            '#include "generated/kernel_launches.hpp"\n\nnamespace generated {\n',
            *(f"{kernel.definition}\n" for kernel in kernels),
            "[[clang::optnone]] std::vector<kernel_entry> all_kernels() {\n  return {",
            *(f"      {kernel.entry}" for kernel in kernels),
            "  };\n}\n\n} // namespace generated\n",
        ]
    )
