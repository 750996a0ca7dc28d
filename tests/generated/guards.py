"""Operations that are defined only under their guard, and so must do no harm in the lanes that it turns off."""

from __future__ import annotations

from context import Context
from integers import TYPES, VARIABLES, Integer, condition, index, position, typed, value

# The declarations, the guard, and the operation.
Guarded = tuple[str, str, str]


def lane_derived(kernel: Context) -> str:
    """A small int that is 0 or -1 in some lanes, and often a constant in each."""
    place = kernel.pick(position(kernel), "own" if kernel.grouped else "id")
    small = kernel.pick(3, 4, 4, 8, 16)
    return kernel.one_of(
        *[lambda: f"int({place}) % {small}", lambda: f"int({place} % {small})"] * 2,
        lambda: f"int({place})",
        lambda: f"int({place}) - {kernel.pick(1, 2, 5)}",
        lambda: f"int({place} % {small}) - {kernel.pick(1, 2)}",
        lambda: f"int({place} / {small})",
        lambda: f"{small} - int({place})",
        lambda: f"int({value(kernel, 1)} % {small}) - 1",
    )


def division(kernel: Context, kind: Integer) -> Guarded:
    guard = "m != 0"
    if kind.signed and kind.bits >= 32:
        guard = kernel.pick("m > 0", f"m != 0 && (m != -1 || n != {kind.literal(kind.smallest)})")
    numerator = kernel.pick(typed(kernel, kind), f"{kind}(in[id])", f"{kind}(a)")
    return f"const {kind} n = {numerator}, m = {lane_derived(kernel)};", guard, f"n {kernel.pick(*'/%')} m"


def shift(kernel: Context, kind: Integer) -> Guarded:
    bits = max(kind.bits, 32)
    amount = f"int({lane_derived(kernel)}) * {kernel.pick(1, 3, 11)}"
    operation = kernel.pick("n >> m", f"u{bits}(n) << m", f"(u{bits}(1) << m) - 1")
    return (
        f"const {kind} n = {typed(kernel, kind)}; const int m = {amount};",
        f"m >= 0 && m < {bits}",
        operation,
    )


def conversion(kernel: Context, kind: Integer) -> Guarded:
    """Every device gets the same number, as a small integer times a power of 2 is exact."""
    real = kernel.pick("float", "double")
    number = f"{real}({lane_derived(kernel)}) * {real}(0x1p{kind.bits - kernel.pick(1, 2, 3, 10)})"
    if kernel.chance(0.3):
        number = f"{condition(kernel, 0)} ? {real}({kernel.pick('NAN', 'INFINITY')}) : {number}"
    guard = f"r >= {kind.smallest}.0 && r < {kind.largest + 1}.0"
    return f"const {real} r = {number};", guard, f"{kind}(r)"


def overflow(kernel: Context, kind: Integer) -> Guarded:
    kind = Integer(True, max(kind.bits, 32))
    largest, smallest = kind.literal(kind.largest), kind.literal(kind.smallest)
    declare = f"const {kind} m = {lane_derived(kernel)};"
    return kernel.pick(
        (declare, "m <= 2 && m > -9", f"({largest} - 2 + m) / 3"),
        (declare, "m < 4 && m > -4", f"i64(m * ({largest} / 3))"),
        (declare, "m >= 0", f"({smallest} + m) >> 1"),
        (declare, "m > 0", kernel.pick(f"-({smallest} + m)", f"std::abs({smallest} + m)")),
        (
            f"const {kind} m = u64({lane_derived(kernel)}) << {kind.bits - 2};",
            f"m != {smallest}",
            "std::abs(m)",
        ),
    )


def bit_count(kernel: Context, kind: Integer) -> Guarded:
    function = f"__builtin_{kernel.pick('clz', 'ctz')}{'l' * (kind.bits == 64)}"
    return f"const {kind} m = {lane_derived(kernel)};", "m != 0", f"{function}(m)"


def uniform(kernel: Context, kind: Integer) -> Guarded:
    """The operands are the same in all lanes, and no lane passes the guard."""
    guard = kernel.pick(f"{position(kernel)} < given.zero", "in[id] == 77777 + given.zero")
    return "", guard, kernel.pick(f"{kind}(seed) {kernel.pick(*'/%')} {kind}(given.zero)", "*given.null")


def apply(kernel: Context, guarded: Guarded) -> str:
    declarations, guard, operation = guarded
    target, other = kernel.pick(*VARIABLES), kernel.pick(*VARIABLES)
    use = kernel.pick(
        *[f"{target} += {guard} ? fold({operation}) : 7;"] * 2,
        f"if ({guard}) {target} += fold({operation});",
        f"if (!({guard})) {other} += 5; else {target} ^= fold({operation});",
        f"if (({guard}) && fold({operation}) % 3 == 1) {target} += 9;",
        f"for (u32 turn = 0; ({guard}) && turn < given.trips; ++turn) {target} += fold({operation}) ^ turn;",
    )
    return f"{{ {declarations} {use} }}"


def statement(kernel: Context) -> str:
    operation = kernel.pick(division, division, division, shift, conversion, overflow, bit_count, uniform)
    return apply(kernel, operation(kernel, kernel.pick(*TYPES, *[Integer(True, 32), Integer(False, 32)] * 2)))


def edge_statement(kernel: Context) -> str:
    """An access that an inactive lane would make to a guard page, or to nowhere."""
    count, step = kernel.pick(1, 3, 5, 13, 33, kernel.items - 1), kernel.pick(1, 1, 2, 3)
    # These two are the same throughout a kernel, so that each word has one writer.
    stored, skipped = kernel.items - kernel.size[1] % 5, kernel.size[1] % 7 + 1
    if kernel.chance(0.3):
        x = value(kernel, 1)
        return kernel.pick(
            f"if (id < {stored}) out[words - {stored} + id] {kernel.pick('=', '+=')} {x};",
            f"if (id >= {skipped}) out[int(id) - {skipped}] {kernel.pick('=', '+=')} {x};",
        )
    array, end = kernel.pick(*[("in", "words")] * 2, ("reinterpret_cast<const u8 *>(in)", "words * 4"))
    pointer = f"const u32 *source = {condition(kernel)} ? in + ({index(kernel)}) : given.null;"
    guarded = kernel.pick(
        ("", f"id < {count}", f"{array}[{end} - 1 - {(count - 1) * step} + id * {step}]"),
        ("", f"id < {count}", f"{array}[({count - 1} - int(id)) * {step}]"),
        ("", f"id >= {count}", f"{array}[(int(id) - {count}) * {step}]"),
        ("", "true", f"{array}[{end} - {kernel.items} + id]"),
        (f"const int m = {lane_derived(kernel)};", "m > 0", f"{array}[m - 1] + {array}[{end} - m]"),
        (f"const u32 m = {value(kernel)};", "m < words", "in[m]"),
        (f"const u32 m = {value(kernel)};", "m < 6", "mine[m]"),
        (pointer, "source", "*source"),
    )
    return apply(kernel, guarded)
