"""Floating-point statements. Their results never reach an integer that is compared with the host's, or a branch.

A type T has the variables T_a and T_b, which may hold anything, and T_trail, a hash of what they have held.
`stable_float` and `stable_double` only gather positive terms, so they stay close to the host's.
"""

from __future__ import annotations

from context import Context, Together
from integers import condition, index, leaf

# Numbers that tempt a compiler to rewrite what it does with them.
TEMPTING = [0, 0.5, 0.5, 1, 1, 2, 2, 10, -1, -1, -0.5, 3, 4, 0.1]


def captures(kernel: Context) -> str:
    """The initialiser of `constants` from `power` on."""
    arrays = [", ".join(f"{kernel.pick(*TEMPTING):.1f}{end}" for _ in range(3)) for end in ("F", "", "F")]
    return f"{kernel.pick(0, 1, 2, 2, 3, 5, -1, -2)}, " + ", ".join(f"{{{each}}}" for each in arrays)


def variables(kernel: Context) -> tuple[list[str], list[str]]:
    """The declarations, and the statements that store the results."""
    before, after = ["double stable_double = 1;"], ["given.results[id].stable_double = stable_double;"]
    for real in kernel.reals:
        before.append(f"{real} {real}_a = {fresh(kernel, real)}, {real}_b = 1; u64 {real}_trail = 0;")
        after.append(f"mark({real}_trail, {real}_a); mark({real}_trail, {real}_b);")
        after.append(f"given.results[id].{real}_trail = {real}_trail;")
    return before, [*after, "given.results[id].stable_float = stable_float;"]


def fresh(kernel: Context, real: str) -> str:
    """A number from 0.5 to 2 that has all its digits."""
    place = kernel.pick("id", f"id + {kernel.dice.randrange(99)}", index(kernel))
    return f"half(given.float_in[{place}])" if real == "half" else f"given.{real}_in[{place}]"


def captured(kernel: Context, real: str) -> str:
    return f"given.{'halves' if real == 'half' else real + 's'}[{kernel.dice.randrange(3)}]"


def operand(kernel: Context, real: str) -> str:
    return kernel.one_of(
        *[lambda: fresh(kernel, real)] * 4,
        *[lambda: captured(kernel, real)] * 2,
        *[lambda: f"{real}_{kernel.pick('a', 'b')}"] * 2,
        lambda: f"{real}({kernel.pick(*TEMPTING)})",
        lambda: f"{real}(float({leaf(kernel)} % 32))",
    )


def trips(kernel: Context) -> str:
    count = kernel.pick("given.trips", "given.trips", "given.trips * 8", "4", f"{leaf(kernel)} % 5")
    return f"for (u32 k = 0; k < {count}; ++k)"


def marked(kernel: Context, real: str, target: str, text: str) -> str:
    return f"{text} mark({real}_trail, {target});" if kernel.chance(0.8) else text


def arithmetic_statement(kernel: Context) -> str:
    """Products and sums that a compiler might or might not contract, or reorder."""
    real, sign = kernel.pick(*kernel.reals), kernel.pick("+", "-")
    target, other = kernel.pick((f"{real}_a", f"{real}_b"), (f"{real}_b", f"{real}_a"))
    w, x, y, z = (operand(kernel, real) for _ in range(4))
    known, test = captured(kernel, real), kernel.pick(condition(kernel), "given.trips > 2", "seed % 2")
    product = f"{real} product = {x} * {y};"
    forms = [
        f"{target} = {x} * {y} {sign} {z};",
        f"{target} = {w} * {x} {sign} {y} * {z};",
        f"{target} = {x} * {y} {kernel.pick('*', '/')} {known} {sign} {z};",
        f"{target} = ({x} * {y} {sign} {known}) + {z};",
        f"{target} = {x} / {kernel.pick(known, y)} {sign} {z};",
        f"{target} = sum_of<{real}>(product_of<{real}>({x}, {y}), {z});",
        f"{{ {product} {target} = {z} {sign} product; }}",
        f"{{ {product} {target} = product + {z}; {other} = {w} - product; }}",
        f"{{ {product} {target} = product {sign} {z}; if ({test}) {other} = product; }}",
        f"{{ {product} if ({test}) {target} = product + {z}; else {other} -= product; }}",
        f"{{ {real} term = {w}; if ({test}) term = {x} * {y}; {target} = term {sign} {z}; }}",
        f"{{ {product} {trips(kernel)} {{ {target} += product; product = {target} * {known}; }} }}",
        f"{{ {product} {trips(kernel)} product *= {z}; {target} = product {sign} {w}; }}",
        f"{trips(kernel)} {target} {sign}= {real}(given.float_in[id + k]) * {x};",
        f"{trips(kernel)} {target} = {target} * {x} + {known};",
    ]
    if real != "half":
        forms.append(f"stable_{real} = stable_{real} / 2 + {fresh(kernel, real)} * {fresh(kernel, real)};")
    if real != "half" and kernel.has("vectors"):
        vector = f"const sycl::vec<{real}, 4> v({w}, {x}, {y}, {z}), scaled = v * {known} + v * v;"
        results = ["sycl::dot(v, scaled)", "sycl::length(scaled)", f"scaled[{leaf(kernel)} % 4]"]
        forms += [f"{{ {vector} {target} = {result}; }}" for result in results]
    return marked(kernel, real, target, kernel.pick(*forms))


def call(kernel: Context, real: str) -> str:
    pick, known = kernel.pick, captured(kernel, real)
    x, y = pick(operand(kernel, real), fresh(kernel, real), known), operand(kernel, real)
    space = pick("sycl", "sycl", "sycl" if real == "half" else "std")
    unary = ["exp", "log", "sin", "cos", "sqrt"] * 2 + ["exp2", "log2", "log10", "tanh", "cbrt", "floor"]
    forms = [
        *[f"{space}::pow({x}, {known})"] * 2,
        f"{space}::pow({known}, {y})",
        f"sycl::powr({pick(f'{x}, {known}', f'{known}, {y}')})",
        f"sycl::pown({x}, given.power)",
        *[f"{space}::{pick(*unary)}({pick(x, known, f'{x} * {known}')})"] * 4,
        f"{space}::sin({x}) * {space}::cos({x})",
        f"sycl::rsqrt({x})",
        f"{known} / {space}::sqrt({x})",
        f"{space}::fma({x}, {known}, {y})",
        f"sycl::mad({x}, {y}, {known})",
        f"{space}::{pick('fmin', 'fmax', 'fmod', 'hypot', 'atan2')}({x}, {known})",
    ]
    if real == "float":
        native = pick("exp", "log", "sin", "cos", "sqrt", "rsqrt", "recip", "exp2", "exp10", "log2")
        forms += [f"sycl::native::{native}({x})"] * 2
        forms += [f"sycl::native::{pick('divide', 'powr')}({x}, {known})"] * 2
    return pick(*forms)


def stable_term(kernel: Context, real: str) -> str:
    x, known = fresh(kernel, real), captured(kernel, real)
    return kernel.pick(
        f"sycl::{kernel.pick('pow', 'powr')}({x}, {known})",
        f"sycl::pown({x}, given.power)",
        f"sycl::exp({x} * {known})",
        f"(2 + sycl::{kernel.pick('sin', 'cos', 'log')}({x}))",
        f"sycl::{kernel.pick('sqrt', 'rsqrt')}({x})",
        f"{x} / (2 + {known})",
    )


def math_statement(kernel: Context) -> str:
    real = kernel.pick(*kernel.reals)
    if real != "half" and kernel.chance(0.2):
        return f"stable_{real} = stable_{real} / 2 + {stable_term(kernel, real)};"
    target = f"{real}_{kernel.pick('a', 'b')}"
    text = kernel.one_of(
        *[lambda: f"{target} = {call(kernel, real)};"] * 3,
        lambda: f"{target} = {call(kernel, real)} {kernel.pick(*'+-*')} {operand(kernel, real)};",
        lambda: f"{trips(kernel)} {target} += {call(kernel, real)};",
    )
    return marked(kernel, real, target, text)


def collective_statement(kernel: Context, together: Together) -> str:
    real, team = kernel.pick(*kernel.reals), kernel.team(together)
    function = kernel.pick("reduce", "reduce", "inclusive_scan", "exclusive_scan")
    if real != "half" and kernel.chance(0.3):
        return f"stable_{real} += {function}({team}, {fresh(kernel, real)}, sycl::plus<>());"
    operation = kernel.pick(*["plus"] * 4, "multiplies", "minimum", "maximum")
    x = kernel.pick(operand(kernel, real), f"{real}({operand(kernel, real)} * {fresh(kernel, real)})")
    return marked(kernel, real, f"{real}_a", f"{real}_a = {function}({team}, {x}, sycl::{operation}<>());")
