#!/usr/bin/env python3
"""Builds and runs seeded random kernels. docs/testing.md says what they check."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import forms
from building import ALL_FLAGS, Plan, build
from context import FEATURES
from kernels import Kernel, source_of
from manifest import Manifest
from running import Job, Outcome
from verdicts import problems


def kernel_range(text: str) -> range:
    first, _, last = text.partition("-")
    numbers = range(int(first), int(last or first) + 1)
    if not numbers:
        raise ValueError(text)
    return numbers


def build_step(options: argparse.Namespace) -> int:
    flags = options.flags.split(",")
    plan = Plan(
        options.seed,
        options.kernels,
        options.without,
        options.shard,
        flags,
        options.thorough,
        options.targets,
    )
    build(plan, options.falx / "bin/falx++", options.folder, options.jobs)
    return 0


def show_step(options: argparse.Namespace) -> int:
    print(source_of([Kernel(options.seed, number, options.without) for number in options.kernels]), end="")
    return 0


def only_device(falx: Path) -> str:
    """Makes the first device that the selector variables leave the only one, and returns its name."""
    listing = subprocess.run([falx / "bin/sycl-ls"], check=True, capture_output=True, text=True).stdout
    found = re.search(r"^\[[^]]*\]\[([^]]*)\]", listing, re.MULTILINE)
    if not found:
        raise RuntimeError("sycl-ls lists no device")
    os.environ.setdefault("ONEAPI_DEVICE_SELECTOR", found[1])
    return found[1]


def jobs_for(manifest: Manifest, backend: str, options: argparse.Namespace) -> list[Job]:
    # OpenCL's CPU drivers promise no progress to a work-item that waits.
    without = {*options.without, *["waits"] * (backend == "opencl")}
    library = options.falx.resolve() / "lib/libfalx.so.2"
    jobs = []
    for program in manifest.programs:
        kernels = [
            n for n in program.kernels if n in options.kernels and without.isdisjoint(manifest.features[n])
        ]
        for form in forms.forms_of(program, backend, everything=bool(options.forms)):
            if kernels and form.name in (options.forms or forms.NAMES):
                jobs.append(Job(options.folder.resolve(), program, kernels, form, library, options.timeout))
    if not jobs:
        raise RuntimeError(f"no kernel in {options.folder} has the numbers, features and forms asked for")
    return jobs


def run_step(options: argparse.Namespace) -> int:
    manifest, device = Manifest.load(options.folder), only_device(options.falx)
    jobs = jobs_for(manifest, device.partition(":")[0], options)
    pending = Counter(kernel for job in jobs for kernel in job.kernels)
    outcomes: dict[int, list[Outcome]] = defaultdict(list)
    runs = failed = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for job, results in zip(jobs, pool.map(Job.run, jobs)):
            runs += len(results)
            for outcome in results:
                outcomes[outcome.kernel].append(outcome)
            pending.subtract(job.kernels)
            for kernel in job.kernels:
                if pending[kernel] == 0 and (found := problems(outcomes.pop(kernel))):
                    failed += 1
                    features = ", ".join(manifest.features[kernel]) or "plain"
                    print(
                        f"kernel {kernel} of seed {manifest.seed} ({features}):",
                        *found,
                        sep="\n  ",
                        flush=True,
                    )
    print(f"{failed} of {len(pending)} kernels failed on {device}, in {runs} runs")
    if failed:
        without = " --without " + " ".join(manifest.without) if manifest.without else ""
        print(
            f"To build one alone: {sys.argv[0]} build FOLDER --seed {manifest.seed} --kernels NUMBER{without}"
        )
    return int(failed > 0)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(required=True)
    builder = steps.add_parser("build", help="compile kernels into a folder; needs falx++")
    runner = steps.add_parser("run", help="run a folder's kernels on the first device; needs no compiler")
    shower = steps.add_parser("show", help="print the kernels' source")
    for step, action in (builder, build_step), (runner, run_step), (shower, show_step):
        step.set_defaults(action=action)
        step.add_argument(
            "--kernels",
            type=kernel_range,
            required=step is not runner,
            default=range(sys.maxsize),
            metavar="FIRST[-LAST]",
        )
        step.add_argument(
            "--without", nargs="+", default=[], choices=FEATURES, help="leave out these features"
        )
    for step in builder, shower:
        step.add_argument("--seed", type=int, default=1)
    for step in builder, runner:
        step.add_argument("folder", type=Path)
        step.add_argument("--falx", type=Path, help="the folder with bin and lib (default: two above FOLDER)")
        step.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    builder.add_argument("--shard", type=int, default=50, help="kernels in a program (default: 50)")
    builder.add_argument(
        "--flags", default=",".join(ALL_FLAGS), help="the shards take these in turn, as in --flags=-O0,-O2"
    )
    builder.add_argument(
        "--thorough",
        type=int,
        default=1,
        metavar="SHARDS",
        help="so many are built with all the flags, and ahead of time (default: 1)",
    )
    builder.add_argument(
        "--targets", default="native_cpu", help="what to compile ahead of time, as in -fsycl-targets"
    )
    runner.add_argument("--forms", nargs="+", choices=forms.NAMES, help="run every program in just these")
    runner.add_argument(
        "--timeout", type=int, default=120, help="seconds for a kernel in one form (default: 120)"
    )
    options = parser.parse_args()
    if "folder" in options and not options.falx:
        options.falx = options.folder.resolve().parent.parent
    return options


if __name__ == "__main__":
    chosen = read_options()
    try:
        sys.exit(chosen.action(chosen))
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        sys.exit(f"random_kernels.py: {error}")
