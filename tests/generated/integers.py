"""Integer expressions, which have no side effects, and statements that store them."""

from __future__ import annotations

from dataclasses import dataclass

from context import COUNTERS, NARROW, PLAIN, REVERSED, STRIDED, Context

VARIABLES = ["a", "b", "c", "d"]


@dataclass(frozen=True)
class Integer:
    signed: bool
    bits: int

    def __str__(self) -> str:
        return f"{'i' if self.signed else 'u'}{self.bits}"

    @property
    def largest(self) -> int:
        return (1 << (self.bits - self.signed)) - 1

    @property
    def smallest(self) -> int:
        return -self.largest - 1 if self.signed else 0

    @property
    def variable(self) -> str:
        return f"kept_{self}"

    def literal(self, number: int) -> str:
        return f"{self}({number % 2**64:#x}UL)" if abs(number) >= 2**31 else f"{self}({number})"


TYPES = [Integer(signed, bits) for bits in (8, 16, 32, 64) for signed in (True, False)]


def constant(kernel: Context) -> str:
    return f"{kernel.pick(0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 33, 64, 100, 255, 2**31, 2**32 - 3)}U"


def position(kernel: Context) -> str:
    return kernel.pick("id", "id", "u32(x)", "u32(y)", *["own", "own", "lane", "lane"] * kernel.grouped)


def leaf(kernel: Context) -> str:
    ids = [position(kernel) for _ in range(4)] + ["team"] * kernel.grouped
    return kernel.pick(constant(kernel), "seed", *VARIABLES, *ids, *kernel.counters)


def index(kernel: Context) -> str:
    """An index below `words`."""
    small = kernel.dice.randrange(5)
    return kernel.one_of(
        lambda: f"id + {small}",
        lambda: f"int(id) * {small} + 1",
        lambda: "5000 - id",
        lambda: f"(id ^ {constant(kernel)}) % words",
        lambda: f"(id + {leaf(kernel)}) % words",
        lambda: f"id / {kernel.pick(2, 32, 50)}",
        lambda: f"sycl::clamp(int(id) - {small}, 0, 90)",
        lambda: f"{value(kernel, 1)} % words",
    )


def value(kernel: Context, depth: int = 2) -> str:
    """An expression of type u32."""
    if depth == 0:
        return leaf(kernel)
    pick = kernel.pick
    x, y = value(kernel, depth - 1), value(kernel, kernel.dice.randrange(depth))
    return kernel.one_of(
        lambda: f"({x} {pick(*'++--*&|^')} {y})",
        lambda: f"({x} {pick(*'++--*&|^')} {constant(kernel)})",
        lambda: f"({x} {pick('<<', '>>')} {kernel.dice.randrange(8)})",
        lambda: f"({x} {pick(*'/%')} ({y} | 1))",
        lambda: f"u32(int({x}) {pick('>>', '/', '%')} {pick(1, 4, 7)})",
        lambda: f"u32({pick('i8', 'i16', 'u8')}({x}))",
        lambda: f"u32((u64({x}) * {y} + i64(int({x}))) {pick('>> 13', '/ 1001', '% (seed | 1)')})",
        lambda: f"sycl::{pick('min', 'max')}({x}, {y})",
        lambda: f"({condition(kernel, 0)} ? {x} : {y})",
        lambda: f"u32(float({x} % 999) * 2 + 1)",
        lambda: f"in[{index(kernel)}]",
        lambda: f"u32(reinterpret_cast<const u8 *>(in)[{index(kernel)}])",
        lambda: f"mine[{x} % 6]",
    )


def condition(kernel: Context, depth: int = 1) -> str:
    relation = kernel.pick("<", "<=", ">", ">=", "==", "!=")
    x, y = value(kernel, depth), kernel.pick(constant(kernel), leaf(kernel))
    return kernel.pick(
        f"{x} {relation} {y}", f"int({x}) {relation} int({y})", f"{x} % 3 == 0", f"{x} % 4 != 1"
    )


def typed(kernel: Context, kind: Integer, depth: int = 1) -> str:
    """An expression of any width. What could overflow is worked out without a sign."""
    pick = kernel.pick
    if depth == 0:
        return kernel.one_of(
            lambda: f"{kind}({leaf(kernel)})",
            lambda: f"{kind}(in[{index(kernel)}] * 0x9e3779b97f4a7c15UL)",
            lambda: f"{kind}({pick(kind, *TYPES).variable if kernel.has('widths') else 'a'})",
            lambda: f"{kind}({kind.variable if kernel.has('widths') else 'in[id]'})",
            lambda: kind.literal(pick(1, 3, -1, kind.smallest, kind.largest)),
        )
    x, y = typed(kernel, kind, depth - 1), typed(kernel, kind, kernel.dice.randrange(depth))
    plain = Integer(False, max(kind.bits, 32))
    functions = ["min", "max", "add_sat", "sub_sat", "mul_hi", "hadd", "rhadd", "rotate"]
    inner = kernel.one_of(
        lambda: f"{plain}({x}) {pick(*'+-*')} {plain}({y})",
        lambda: f"{plain}({x}) {pick(*'+-*')} {plain}({y})",
        lambda: f"{x} {pick(*'&|^')} {y}",
        lambda: f"{x} >> {leaf(kernel)} % {kind.bits}",
        lambda: f"{plain}({x}) << {leaf(kernel)} % {kind.bits}",
        lambda: f"{x} {pick(*'/%')} {kind.literal(pick(2, 3, 7, 64, 100, -5))}",
        lambda: f"{x} {pick(*'/%')} {kind}(({y} | 2) & ~{kind}(1))",
        lambda: f"{x} {pick('<', '>=')} {y} ? {typed(kernel, kind, 0)} : {typed(kernel, kind, 0)}",
        lambda: f"sycl::{pick(*functions)}({x}, {y})",
        lambda: f"sycl::{pick('clz', 'ctz', 'popcount')}({x})",
        lambda: typed(kernel, pick(*TYPES), depth - 1),
    )
    return f"{kind}({inner})"


def statement(kernel: Context) -> str:
    target, x = kernel.pick(*VARIABLES), value(kernel)
    return kernel.pick(
        *[f"{target} += {x};"] * 3,
        f"{target} = {x};",
        f"mine[{value(kernel, 1)} % 6] ^= {x};",
        f"out[{kernel.pick(f'{PLAIN} + id', f'{REVERSED} - id')}] = {x};",
        f"out[{STRIDED} + id * 3 + {kernel.dice.randrange(3)}] += {x};",
        f"global_counter(out[{COUNTERS} + {value(kernel, 1)} % 5]) += {x};",
    )


def width_statement(kernel: Context) -> str:
    kind = kernel.pick(*TYPES)
    x = typed(kernel, kind, 2)
    return kernel.pick(
        *[f"{kind.variable} {kernel.pick('=', '^=')} {x};"] * 2,
        f"{kernel.pick(*VARIABLES)} += fold({x});",
        f"reinterpret_cast<u8 *>(out + {NARROW})[{kernel.pick('id', '2000 + id * 2')}] = u8({x});",
    )


def width_variables() -> tuple[list[str], list[str]]:
    """The declarations, and the terms that the variables add to the work-item's result."""
    lines = [f"{kind} {kind.variable} = {kind}(a * 0x123456789UL + id);" for kind in TYPES]
    return lines, [f"fold({kind.variable})" for kind in TYPES]
