"""Statements on private arrays, structs and vectors of integers.

Each `*_variables` returns declarations, and the terms that the variables add to the work-item's result.
"""

from __future__ import annotations

from context import QUADS, Context
from integers import VARIABLES, Integer, condition, index, leaf, typed, value

ARRAYS = [
    ("bytes", Integer(False, 8), 11),
    ("shorts", Integer(True, 16), 5),
    ("longs", Integer(False, 64), 4),
]


def array_variables() -> tuple[list[str], list[str]]:
    lines = [f"{kind} {name}[{length}] = {{{kind}(id), 2, {kind}(a)}};" for name, kind, length in ARRAYS]
    lines += ["i32 grid[3][7] = {{1, i32(id)}, {i32(a)}};", "float exact[9] = {float(id), 1};"]
    terms = [f"fold({name}[id % {length}])" for name, _, length in ARRAYS]
    return lines, [*terms, "fold(grid[id % 3][id % 7])", "u32(exact[id % 9])"]


def array_statement(kernel: Context) -> str:
    name, kind, length = kernel.pick(*ARRAYS)
    target, x, y = kernel.pick(*VARIABLES), value(kernel, 1), leaf(kernel)
    each = f"for (u32 k = 0; k < {kernel.pick(str(length), f'{y} % {length}')}; ++k)"
    return kernel.pick(
        f"{name}[{x} % {length}] = {typed(kernel, kind)};",
        f"{target} += fold({name}[{x} % {length}]);",
        f"{each} {name}[k] = {kind}({x} + k);",
        f"{each} {target} = {target} * 3 + fold({name}[k]);",
        f"std::swap({name}[{x} % {length}], {name}[{y} % {length}]);",
        f"grid[{x} % 3][{y} % 7] ^= {value(kernel)};",
        f"{target} += grid[{y} % 3][{x} % 7];",
        f"exact[{x} % 9] = exact[{y} % 9] > 500 ? 3 : float({y} % 1000);",
        f"std::memcpy(grid[{x} % 3], mine, {kernel.pick('sizeof mine', f'{y} % 24')});",
        f"std::memset(bytes + {x} % 4, {y} % 256, {kernel.pick('7', f'{x} % 7')});",
        f"{{ u32 *chosen = {condition(kernel)} ? &{target} : mine + {y} % 6; *chosen += {x}; }}",
    )


def struct_variables() -> tuple[list[str], list[str]]:
    lines = ["record first = given.table[id], pair[2] = {given.sample, first};"]
    return lines, ["fold(first)", "fold(pair[0])", "fold(pair[1])"]


def struct_statement(kernel: Context) -> str:
    def writable() -> str:
        return kernel.pick("first", "first", "pair[1]", f"pair[{leaf(kernel)} % 2]", "given.records[id]")

    def readable() -> str:
        return kernel.pick(writable(), "given.sample", f"given.table[({index(kernel)}) % most_items]")

    piece = f"nested.pieces[{leaf(kernel)} % 3]"
    field = kernel.pick("kind", "wide", "last", "nested.tag", "nested.value", piece)
    target = kernel.pick(*VARIABLES)
    return kernel.one_of(
        lambda: f"{writable()} = {readable()};",
        lambda: f"{writable()} = {condition(kernel)} ? {readable()} : {readable()};",
        lambda: f"{writable()}.nested = {readable()}.nested;",
        lambda: f"{writable()}.nested = {{u8({leaf(kernel)}), i32({value(kernel, 1)}), {{1, i16(id)}}}};",
        lambda: f"{writable()} = changed({readable()}, {value(kernel, 1)});",
        lambda: f"std::swap({writable()}, {writable()});",
        lambda: f"{writable()}.{field} ^= {value(kernel, 1)};",
        lambda: f"{target} += fold({readable()}{kernel.pick('', '.nested', f'.{field}')});",
    )


VECTORS = [("quad", "u32", 4), ("triple", "u64", 3), ("octet", "u8", 8)]


def vector_variables() -> tuple[list[str], list[str]]:
    lines = [
        "sycl::vec<u32, 4> quad(id, a, 3U, seed);",
        "sycl::vec<u64, 3> triple(u64(a) << 20, u64(id), u64(7));",
        "sycl::vec<u8, 8> octet(static_cast<u8>(id));",
    ]
    return lines, [f"fold({name})" for name, _, _ in VECTORS]


def vector_statement(kernel: Context) -> str:
    name, kind, length = kernel.pick(*VECTORS)
    target, x, y = kernel.pick(*VARIABLES), value(kernel, 1), leaf(kernel)
    quads = "reinterpret_cast<const sycl::vec<u32, 4> *>(in)"
    return kernel.pick(
        f"{name} = {name} * {kind}({x}) + {name};",
        f"{name} ^= {name} >> {kind}({y} % 8);",
        f"{name}[{y} % {length}] = {kind}({x});",
        f"{target} += fold({name}[{x} % {length}]);",
        f"if ({y} % 4) {name} /= {kind}({y} % 4);",
        f"quad += {quads}[({index(kernel)}) % (words / 4)];",
        f"quad = sycl::min(quad, {quads}[id]) + {x};",
        "quad = sycl::vec<u32, 4>(quad.swizzle<3, 0, 0, 1>());",
        f"quad += (quad > {x}).as<sycl::vec<u32, 4>>();",
        "quad += octet.as<sycl::vec<u16, 4>>().convert<u32>();",
        f"reinterpret_cast<sycl::vec<u32, 4> *>(out + {QUADS})[id] = quad;",
    )
