"""The forms in which a kernel can run on a device, which must all give the same bits."""

from __future__ import annotations

import platform
from dataclasses import dataclass, field
from pathlib import Path

from manifest import Program


@dataclass(frozen=True)
class Form:
    name: str
    environment: dict[str, str] = field(default_factory=dict)
    # Runs with an empty cache until the variant with folded captures has come, and then again with that cache.
    specialised: bool = False
    ahead_of_time: bool = False
    # What decides its fusing and its math routines. Forms that differ in this are not compared.
    instructions: str = "native"


GENERIC, SCALAR, QUICK = {"FALX_SPECIALIZE": "0"}, {"FALX_VECTORIZE": "0"}, {"FALX_TIER": "quick"}
DEFAULT = "default"
NAMES = ["generic", DEFAULT, "quick", "scalar", "debug", "ahead-of-time"]
NAMES += ["x86-64-v3", "x86-64-v2", "x86-64-v2-scalar"]
TARGET_NAMES = {"native_cpu": "native_cpu", "cuda": "nv", "hip": "amd"}  # part of each, in -fsycl-targets
ROTATING = [["scalar"], ["x86-64-v3"], ["scalar"], ["x86-64-v2", "x86-64-v2-scalar"], ["scalar"]]


def forms_on(backend: str) -> list[Form]:
    on_x86 = backend == "native_cpu" and platform.machine() == "x86_64"
    processor = set(Path("/proc/cpuinfo").read_text().split()) if on_x86 else set()
    fma = not on_x86 or "fma" in processor
    forms = [Form("generic", GENERIC), Form(DEFAULT, specialised=True)]
    if backend == "native_cpu":
        forms.append(Form("quick", QUICK, specialised=True))
        forms.append(Form("scalar", SCALAR, specialised=True))
        forms.append(Form("debug", {"FALX_TIER": "debug"} | GENERIC))
    avx2 = "avx2" if "avx512f" in processor else "native"
    if fma:
        forms.append(Form("ahead-of-time", ahead_of_time=True, instructions=avx2))
    if "avx512f" in processor:
        forms.append(Form("x86-64-v3", {"FALX_CPU_TARGET": "x86-64-v3"}, specialised=True, instructions=avx2))
    if on_x86:
        narrow = {"FALX_CPU_TARGET": "x86-64-v2"}
        forms.append(Form("x86-64-v2", narrow, specialised=True, instructions="sse"))
        forms.append(Form("x86-64-v2-scalar", narrow | SCALAR | GENERIC, instructions="sse"))
    return forms


def forms_of(program: Program, backend: str, everything: bool) -> list[Form]:
    """Each form costs a compile or two, so most shards take the rarer ones in turn."""
    stored = TARGET_NAMES.get(backend, "none") in program.targets
    forms = [form for form in forms_on(backend) if stored or not form.ahead_of_time]
    if program.flags != "-O0 -g":
        forms = [form for form in forms if form.name != "debug"]
    if program.thorough or everything:
        return forms
    if not program.first:
        return [form for form in forms if form.name in (DEFAULT, "debug")]
    turn = ROTATING[program.shard % len(ROTATING)]
    return [form for form in forms if form.name in ("generic", DEFAULT, "quick", "debug", *turn)]
