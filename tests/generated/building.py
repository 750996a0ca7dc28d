"""The build step: writes the kernels in shards, and compiles each shard into one or more programs."""

from __future__ import annotations

import platform
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from kernels import Kernel, source_of
from manifest import FILE_NAME, Manifest, Program

HERE = Path(__file__).resolve().parent
ALL_FLAGS = ["-O2", "-O2 -g", "-O0", "-O3", "-O1 -g", "-O0 -g", "-O1", "-O3 -g"]
# Code that is compiled ahead of time must have FMA to be compared with that of most processors.
AHEAD_OF_TIME_PROCESSOR = ["-march=x86-64-v3"] if platform.machine() == "x86_64" else []


@dataclass(frozen=True)
class Plan:
    seed: int
    kernels: Sequence[int]
    without: list[str]
    shard_size: int
    flags: list[str]  # the shards take these in turn
    thorough: int  # this many shards get all the flags, and are compiled ahead of time too
    targets: str  # for -fsycl-targets


def programs_of(plan: Plan) -> list[Program]:
    programs = []
    for shard, start in enumerate(range(0, len(plan.kernels), plan.shard_size)):
        kernels = list(plan.kernels[start : start + plan.shard_size])
        own, thorough = plan.flags[shard % len(plan.flags)], shard < plan.thorough
        for flags in plan.flags if thorough else [own]:
            name = f"kernels-{kernels[0]}{flags.replace(' ', '')}"
            first = flags == own
            targets = plan.targets if thorough and first else ""
            programs.append(Program(name, flags, kernels, shard, first, thorough and first, targets))
    return programs


def build(plan: Plan, compiler: Path, folder: Path, jobs: int) -> None:
    def falx(*arguments: str | Path) -> None:
        subprocess.run([compiler, "-w", f"-I{HERE.parent}", *arguments], check=True)

    folder.mkdir(parents=True, exist_ok=True)
    for stale in [folder / FILE_NAME, *folder.glob("kernels-*")]:
        stale.unlink(missing_ok=True)
    kernels = {number: Kernel(plan.seed, number, plan.without) for number in plan.kernels}
    programs = programs_of(plan)
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(jobs) as pool:

        def compile_shared(name: str) -> Path:
            falx("-O1", "-c", HERE / f"{name}.cpp", "-o", f"{temporary}/{name}.o")
            return Path(temporary, f"{name}.o")

        def compile_program(program: Program) -> None:
            source, code = (Path(temporary, program.file + suffix) for suffix in (".cpp", ".o"))
            source.write_text(source_of([kernels[number] for number in program.kernels]))
            flags = shlex.split(program.flags)
            falx(*flags, "-c", source, "-o", code)
            if program.targets:
                flags += [f"-fsycl-targets={program.targets}", *AHEAD_OF_TIME_PROCESSOR]
            falx(*flags, "-s", "-fuse-ld=lld", code, *shared, "-o", folder / program.file)
            code.unlink()

        shared = list(pool.map(compile_shared, ["main", "host_oracle"]))
        list(pool.map(compile_program, programs))
    features = {number: sorted(kernel.features) for number, kernel in kernels.items()}
    Manifest(plan.seed, plan.without, features, programs).save(folder)
