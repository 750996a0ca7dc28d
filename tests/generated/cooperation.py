"""Statements in which work-items work together: local memory, collectives and waits."""

from __future__ import annotations

from context import FLAGS, LOCKS, MESSAGES, Context, Together
from integers import TYPES, VARIABLES, condition, typed, value


def local_memory_statement(kernel: Context) -> str:
    target, x, place = kernel.pick(*VARIABLES), value(kernel), f"tile[{value(kernel, 1)} % size]"
    steps = kernel.pick(
        [f"tile[own] = {x};", f"{target} += {place};"],
        [f"tile[own] = {x};", f"if (own + 3 < size) {target} += tile[own + 3];"],
        ["tile[own] = 0;", f"local_counter({place}) += {x};", f"{target} ^= tile[own];"],
    )
    return " ".join(f"{step} barrier(group);" for step in steps)


def collective_statement(kernel: Context, together: Together) -> str:
    target, team = kernel.pick(*VARIABLES), kernel.team(together)
    kind = kernel.pick(*[each for each in TYPES if kernel.has("widths") or each.bits >= 32])
    # A signed sum could overflow.
    operation = kernel.pick("bit_xor", "maximum", "minimum", *["plus"] * (0 if kind.signed else 3))
    function = kernel.pick("reduce", "reduce", "exclusive_scan", "inclusive_scan")
    x = typed(kernel, kind)
    forms = [
        *[f"{target} += fold({function}({team}, {x}, sycl::{operation}<{kind}>()));"] * 3,
        f"{target} += any_of({team}, {condition(kernel)});",
        f"{target} += fold(broadcast({team}, {x}, seed % {'width' if team == 'lanes' else 'size'}));",
        f"{target} += fold(from_lane({x}, {value(kernel, 1)} % width));",
        f"{target} += shift_{kernel.pick('left', 'right')}({value(kernel)}, lane, {kernel.pick(1, 5)});",
    ]
    if kernel.has("structs"):
        forms.append(f"first = from_lane(first, {value(kernel, 1)} % width);")
    return kernel.pick(*forms)


def lock_statement(kernel: Context) -> str:
    """The sum under the lock is the same in any order."""
    slot = f"{LOCKS} + {kernel.pick('0', 'team * 2', 'own % 3 * 2')}"
    lock, work = f"flag(out[{slot}])", f"out[{slot} + 1] += {value(kernel, 1)};"
    loop = kernel.pick(
        f"while ({lock}.exchange(1) != 0) spin(); {work} {lock}.store(0);",
        f"for (bool done = false; !done;) if ({lock}.exchange(1) == 0) {{ {work} {lock}.store(0); done = true; }}",
    )
    return f"if (own % {kernel.pick(1, 5, 16)} == 0) {{ {loop} }}"


def chain_statement(kernel: Context) -> str:
    """Each work-item waits for an earlier or a later one of its group. All of them must reach this, once."""
    distance = kernel.pick(1, 3, 32, 40, -1, -3, -32, -40)
    own, other = "team * size + own", f"team * size + own + {distance}"
    wait = f"while (flag(out[{FLAGS} + {other}]).load() == 0) spin(); a += out[{MESSAGES} + {other}];"
    receive = f"if (own + {distance} < size) {{ {wait} }}"
    send = f"out[{MESSAGES} + {own}] = a; flag(out[{FLAGS} + {own}]).store(1);"
    return kernel.pick(f"{receive} {send}", f"{send} {receive}")
