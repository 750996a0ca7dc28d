"""Teaches gdb to print SYCL's types, and to evaluate their subscripts, comparisons and queries.

A kernel's functions are inlined, so gdb cannot call them. Its "xmethods" stand in for them.
"""

from __future__ import annotations

import itertools
import math
import operator
import re
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import gdb.printing
import gdb.xmethod

Index = list[int]
# Ids and ranges, by the names that their getters have after "get_".
Indices = dict[str, Index]

CLASS = re.compile(r"sycl::_V1::(?:ext::oneapi::)?(\w+)(?:<(.*)>)?")


def class_of(value_type: gdb.Type) -> tuple[str, str]:
    """The name and the template arguments of one of SYCL's classes, or empty strings."""
    found = CLASS.fullmatch(value_type.strip_typedefs().unqualified().tag or "")
    return (found[1], found[2] or "") if found else ("", "")


def referent(value: gdb.Value) -> gdb.Value:
    indirect = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF, gdb.TYPE_CODE_PTR)
    return value.referenced_value() if value.type.strip_typedefs().code in indirect else value


def numbers(array: gdb.Value) -> Index:
    return [int(array[position]) for position in range(array.type.strip_typedefs().range()[1] + 1)]


def members(value: gdb.Value, **names: str) -> Indices:
    return {name: numbers(value[member]["values_"]) for name, member in names.items()}


def spell(index: Index) -> str:
    return str(index[0]) if len(index) == 1 else "{" + ", ".join(map(str, index)) + "}"


def linear(point: Sequence[int], extent: Sequence[int]) -> int:
    return sum(each * math.prod(extent[position + 1 :]) for position, each in enumerate(point))


def work_item_place() -> gdb.Value:
    """What the code generator leaves in the frame that runs a work-item on the CPU."""
    frame = gdb.selected_frame()
    while frame is not None and frame.name() != "work_item":
        frame = frame.older()
    if frame is None:
        raise gdb.error("only a CPU kernel that was built with -g and no -O has this")
    return frame.read_var("place")


def nd_item_indices(value: gdb.Value) -> Indices:
    dimensions = int(class_of(value.type)[1])
    place = work_item_place()
    launch = place["launch"].dereference()

    def read(array: gdb.Value) -> Index:
        return numbers(array)[:dimensions][::-1]  # the fastest dimension is stored first

    group, local, size = read(place["group_id"]), read(place["local_id"]), read(launch["group_size"])
    offset = read(launch["global_offset"])
    return {
        "global_id": [g * s + i + o for g, s, i, o in zip(group, size, local, offset)],
        "local_id": local,
        "group": group,
        "global_range": read(launch["global_size"]),
        "local_range": size,
        "group_range": read(launch["group_count"]),
        "offset": offset,
    }


def h_item_indices(value: gdb.Value) -> Indices:
    return members(value["global_"], global_id="id_", global_range="range_") | members(
        value["logical_"], local_id="id_", local_range="range_"
    )


INDICES: dict[str, Callable[[gdb.Value], Indices]] = {
    "item": partial(members, id="id_", range="range_", offset="offset_"),
    "nd_item": nd_item_indices,
    "h_item": h_item_indices,
    "group": partial(members, group_id="id_", group_range="group_range_", local_range="local_range_"),
    "nd_range": partial(members, global_range="global_", local_range="local_", offset="offset_"),
}

# What a subscript picks from. With one dimension, it also compares and counts as a number.
OWN_INDEX: dict[str, Callable[[gdb.Value], Index]] = {
    "id": lambda value: numbers(value["values_"]),
    "range": lambda value: numbers(value["values_"]),
    "item": lambda value: numbers(value["id_"]["values_"]),
    "group": lambda value: numbers(value["id_"]["values_"]),
}

# The point, the extent, and whether the offset is taken off first.
LINEAR_IDS = {
    ("item", "get_linear_id"): ("id", "range", True),
    ("nd_item", "get_global_linear_id"): ("global_id", "global_range", True),
    ("nd_item", "get_local_linear_id"): ("local_id", "local_range", False),
    ("nd_item", "get_group_linear_id"): ("group", "group_range", False),
    ("group", "get_group_linear_id"): ("group_id", "group_range", False),
}

REALS: dict[str, Callable[[gdb.Value], float]] = {
    "half": lambda value: float(value["value_"]),
    "bfloat16": lambda value: float(struct.unpack("f", struct.pack("I", int(value["bits_"]) << 16))[0]),
}

VECTORS = ("vec", "marray")
ACCESSORS = ("accessor", "host_accessor", "local_accessor")


def has_member(value: gdb.Value, name: str) -> bool:
    try:
        value[name]
    except gdb.error:
        return False
    return True


class Accessor:
    """The elements that an accessor reaches."""

    def __init__(self, value: gdb.Value) -> None:
        self.value = value
        self.is_local = has_member(value, "size_")
        sizes = ("size_", "size_") if self.is_local else ("part_", "whole_")
        self.part, self.whole = (numbers(value[name]["values_"]) for name in sizes)
        self.offset = [0] if self.is_local else numbers(value["start_"]["values_"])

    def address(self) -> int:
        """It is 0 outside a kernel, but for a host accessor."""
        location = self.value["slot_"]["location"]
        if not self.is_local:
            return int(location["address"])
        try:
            return int(work_item_place()["local_accessors"]) + int(location["local_offset"])
        except gdb.error:
            return 0

    def at(self, point: Sequence[int]) -> gdb.Value:
        """An element, or with fewer indices than dimensions, a row."""
        if self.address() == 0:
            raise gdb.error("this accessor has its elements only inside a kernel")
        row = self.value.type.strip_typedefs().template_argument(0)
        for extent in reversed(self.whole[len(point) :]):
            row = row.array(extent - 1)
        first = gdb.Value(self.address()).cast(row.pointer())
        return first[linear(point, self.whole[: len(point)])]


@dataclass
class Printer:
    _text: Callable[[], Any]

    def to_string(self) -> Any:
        return self._text()


@dataclass
class ContainerPrinter(Printer):
    _elements: Callable[[], Iterator[tuple[str, gdb.Value]]]
    _hint: str | None = "array"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        return self._elements()

    def display_hint(self) -> str | None:
        return self._hint


def spell_indices(name: str, value: gdb.Value) -> str:
    try:
        indices = INDICES[name](value)
    except gdb.error as problem:
        return f"{name} <{problem}>"
    shown = (f"{key} = {spell(index)}" for key, index in indices.items() if key != "offset" or any(index))
    return "{" + ", ".join(shown) + "}"


def accessor_printer(name: str, accessor: Accessor) -> Printer:
    text = f"{name} of range {spell(accessor.part)}"
    if any(accessor.offset):
        text += f" at offset {spell(accessor.offset)}"

    def elements() -> Iterator[tuple[str, gdb.Value]]:
        # It is lazy, as gdb prints only the first few, and an accessor that is not yet set may claim any size.
        for number in range(math.prod(accessor.part) if accessor.address() else 0):
            point = [
                number // math.prod(accessor.part[position + 1 :]) % extent
                for position, extent in enumerate(accessor.part)
            ]
            yield "".join(f"[{each}]" for each in point), accessor.at(point)

    return ContainerPrinter(lambda: text, elements, "array" if len(accessor.part) == 1 else None)


def find_printer(value: gdb.Value) -> Printer | None:
    name, arguments = class_of(value.type)
    if not name or value.is_optimized_out or not value.type.strip_typedefs().fields():
        return None
    if name in INDICES:
        return Printer(lambda: spell_indices(name, value))
    if name in OWN_INDEX:
        return Printer(lambda: spell(OWN_INDEX[name](value)))
    if name in REALS:
        return Printer(lambda: gdb.Value(REALS[name](value)).cast(gdb.lookup_type("float")))
    if name in VECTORS:
        size = int(arguments.rpartition(",")[2].rstrip("ULul"))
        return ContainerPrinter(
            lambda: None, lambda: ((f"[{k}]", value["elements_"][k]) for k in range(size))
        )
    return accessor_printer(name, Accessor(value)) if name in ACCESSORS else None


@dataclass
class Method:
    """One overload. Its body takes the object and then the arguments."""

    parameters: Sequence[gdb.Type]
    body: Callable[..., Any]
    result: gdb.Type | None = None  # a number's type need not be exact

    def get_result_type(self, *_: gdb.Value) -> gdb.Type:
        """gdb asks for this in the operand of && or || that it skips."""
        return gdb.lookup_type("long") if self.result is None else self.result

    def get_arg_types(self) -> Sequence[gdb.Type]:
        return self.parameters

    def __call__(self, this: gdb.Value, *arguments: gdb.Value) -> Any:
        return self.body(referent(this), *arguments)


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "operator==": operator.eq,
    "operator!=": operator.ne,
    "operator<": operator.lt,
    "operator<=": operator.le,
    "operator>": operator.gt,
    "operator>=": operator.ge,
    "operator+": operator.add,
    "operator-": operator.sub,
    "operator*": operator.mul,
    "operator/": operator.truediv,  # of gdb's values, and so as in C++
    "operator%": operator.mod,
    "operator&": operator.and_,
}


def as_number(value: gdb.Value) -> gdb.Value:
    name = class_of(value.type)[0]
    if name in REALS:
        return gdb.Value(REALS[name](value))
    if name not in OWN_INDEX:
        return value
    index = OWN_INDEX[name](value)
    if len(index) > 1:
        raise gdb.error(f"this {name} has {len(index)} dimensions. Pick one with a subscript.")
    return gdb.Value(index[0])


def getters(read: Callable[[gdb.Value], Index], dimensions: int) -> list[Method]:
    array = gdb.lookup_type("unsigned long").array(dimensions - 1)

    def whole(this: gdb.Value) -> Any:
        index = read(this)
        return index[0] if len(index) == 1 else gdb.Value(struct.pack(f"{len(index)}Q", *index), array)

    def one(this: gdb.Value, dimension: gdb.Value) -> int:
        index = read(this)
        if not 0 <= int(dimension) < len(index):
            raise gdb.error(f"there is no dimension {int(dimension)} among its {len(index)}")
        return index[int(dimension)]

    return [
        Method([], whole, gdb.lookup_type("long") if dimensions == 1 else array),
        Method([gdb.lookup_type("int")], one),
    ]


def linear_id(name: str, method: str, this: gdb.Value) -> int:
    point, extent, has_offset = LINEAR_IDS[name, method]
    indices = INDICES[name](this)
    offset = indices["offset"] if has_offset else itertools.repeat(0)
    return linear(list(map(operator.sub, indices[point], offset)), indices[extent])


def named_index(name: str, key: str, this: gdb.Value) -> Index:
    indices = INDICES[name](this)
    if key not in indices:
        raise gdb.error(f"gdb can evaluate these for {name}: " + ", ".join(f"get_{each}" for each in indices))
    return indices[key]


def accessor_methods(class_type: gdb.Type, method: str) -> list[Method]:
    dimensions = max(int(class_type.template_argument(1)), 1)
    if method == "size":
        return [Method([], lambda this: math.prod(Accessor(this).part))]
    if method == "get_range":
        return getters(lambda this: Accessor(this).part, dimensions)
    if method != "operator[]":
        return []

    def at_index(this: gdb.Value, index: gdb.Value) -> gdb.Value:
        return Accessor(this).at(OWN_INDEX[class_of(index.type)[0]](index))

    row = element = class_type.template_argument(0)
    for _ in range(dimensions - 1):
        row = row.array(0)
    found = [Method([gdb.lookup_type("long")], lambda this, index: Accessor(this).at([int(index)]), row)]
    for name in (f"id<{dimensions}>", f"item<{dimensions}, true>", f"item<{dimensions}, false>"):
        try:
            found.append(Method([gdb.lookup_type("sycl::_V1::" + name)], at_index, element))
        except gdb.error:
            continue  # the program has no such type
    return found


class MethodMatcher:
    name = "sycl"
    enabled = True
    methods = None

    def match(self, class_type: gdb.Type, method: str) -> list[Method]:
        name, arguments = class_of(class_type)
        if name in ACCESSORS:
            return accessor_methods(class_type, method)
        if name in VECTORS:
            element = class_type.template_argument(0)
            if method == "operator[]":
                return [
                    Method([gdb.lookup_type("int")], lambda this, index: this["elements_"][index], element)
                ]
            if name == "vec" and method in ("x", "y", "z", "w"):
                return [Method([], lambda this: this["elements_"]["xyzw".index(method)], element)]
        if (name in OWN_INDEX or name in REALS) and method in OPERATORS:
            number = gdb.lookup_type("double" if name in REALS else "long")
            return [
                Method([other], lambda this, right: OPERATORS[method](as_number(this), as_number(right)))
                for other in (number, class_type)
            ]
        if name in OWN_INDEX and method in ("operator[]", "get"):
            return getters(OWN_INDEX[name], int(arguments[0]))
        if (name, method) in LINEAR_IDS:
            return [Method([], partial(linear_id, name, method))]
        if name in INDICES and method.startswith("get_"):
            return getters(partial(named_index, name, method.removeprefix("get_")), int(arguments[0]))
        return []


class PrinterFinder:
    name = "sycl"
    enabled = True

    def __call__(self, value: gdb.Value) -> Printer | None:
        return find_printer(value)


gdb.printing.register_pretty_printer(None, PrinterFinder(), replace=True)
gdb.xmethod.register_xmethod_matcher(None, MethodMatcher(), replace=True)
