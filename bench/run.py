#!/usr/bin/env python3
"""Times Falx's kernels on each device beside their CUDA and OpenMP versions, which it compiles for this machine."""

import argparse
import ctypes.util
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).parent
BACK_ENDS = ["native_cpu", "cuda", "opencl"]
Rows = dict[str, dict[str, Any]]
Program = tuple[str, Path, dict[str, str]]  # a name, an executable and its environment


def output_of(command: list[Any], **variables: str) -> str:
    environment = os.environ | variables
    return subprocess.run(command, env=environment, check=True, text=True, stdout=subprocess.PIPE).stdout


def run_nvcc(*arguments: Any) -> None:
    path = f"{os.environ['PATH']}:{os.environ.get('CUDA_HOME', '/usr/local/cuda')}/bin"
    output_of(["nvcc", "-std=c++17", "-O3", "-arch=native", *arguments], PATH=path)


def compile_peers(device: str, folder: Path) -> Iterator[Program]:
    backend = device.split(":")[0]
    if backend == "cuda":
        run_nvcc("-lcuda", *SOURCES.glob("cuda/*.cu"), "-o", folder / "cuda")
        yield "CUDA", folder / "cuda", {}
        return
    if backend == "native_cpu":
        flags = ["-std=c++17", "-O3", "-march=native", "-fno-math-errno", "-fopenmp"]
        output_of([os.environ.get("CXX", "g++"), *flags, SOURCES / "openmp.cpp", "-o", folder / "openmp"])
        yield "OpenMP", folder / "openmp", {"OMP_PROC_BIND": "true"}
    if shutil.which("icpx"):
        flags = ["-fsycl", "-O2", "-fp-model=precise"]
        output_of(["icpx", *flags, *SOURCES.glob("sycl/*.cpp"), "-o", folder / "dpcpp"])
        yield (
            "DPC++",
            folder / "dpcpp",
            {"ONEAPI_DEVICE_SELECTOR": device if backend == "opencl" else "opencl:cpu"},
        )


def compile_libraries(device: str, folder: Path) -> Iterator[Program]:
    """Yields a program that calls what lies beneath oneMKL on the device."""
    program = folder / "libraries"
    if device.startswith("cuda"):
        run_nvcc(SOURCES / "libraries/cuda.cu", "-lcublas", "-lcufft", "-o", program)
        yield "CUDA", program, {}
    if device.startswith("native_cpu") and ctypes.util.find_library("openblas"):
        flags = ["-std=c++17", "-O3", "-l:libopenblas.so.0"]
        output_of([os.environ.get("CXX", "g++"), SOURCES / "libraries/openblas.cpp", *flags, "-o", program])
        yield "OpenBLAS", program, {}


def record(rows: Rows, name: str, output: str) -> None:
    """Keeps the best of a program's runs. A line is NAME TIME UNIT [BANDWIDTH GB/s]."""
    for kernel, time, unit, *bandwidth in map(str.split, output.splitlines()):
        row = rows.setdefault(kernel, {"unit": unit, "time": {}, "gigabytes_per_second": {}})
        if float(time) < row["time"].get(name, math.inf):
            row["time"][name] = float(time)
            if bandwidth:
                row["gigabytes_per_second"][name] = float(bandwidth[0])


def measure(
    device: str, own: str, peers: Callable[[str, Path], Iterator[Program]], options: argparse.Namespace
) -> Rows:
    rows: Rows = {}
    with tempfile.TemporaryDirectory() as folder:
        falx = ("Falx", options.build / "bench" / own, {"ONEAPI_DEVICE_SELECTOR": device})
        programs = [falx, *peers(device, Path(folder))]
        for name, program, variables in programs * options.rounds:
            record(rows, name, output_of([program, *options.kernels], **variables))
    return rows


def mean_ratio(rows: Rows, peer: str) -> float:
    """Falx's time over the peer's, for the kernels. Launch costs, which are in microseconds, are left out."""
    times = [row["time"] for row in rows.values() if row["unit"] == "ms" and peer in row["time"]]
    return statistics.geometric_mean([time["Falx"] / time[peer] for time in times] or [math.nan])


def print_table(title: str, rows: Rows) -> None:
    names = list(dict.fromkeys(name for row in rows.values() for name in row["time"]))
    peers = names[1:]
    headings = names + [f"Falx/{peer}" for peer in peers]
    print(f"\n{title}\n{'kernel':20}" + "".join(f"{heading:>13}" for heading in headings))
    for kernel, row in rows.items():
        times = [row["time"].get(name, math.nan) for name in names]
        ratios = "".join(f"{times[0] / time:13.2f}" for time in times[1:])
        print(f"{kernel:16} {row['unit']:3}" + "".join(f"{time:13.4g}" for time in times) + ratios)
    means = "".join(f"{mean_ratio(rows, peer):13.2f}" for peer in peers)
    print(f"{'geometric mean':20}" + " " * 13 * len(names) + means)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="Falx's build folder")
    parser.add_argument("kernels", nargs="*", help="only kernels whose name contains one of these")
    parser.add_argument("--backend", choices=BACK_ENDS, help="only the devices of this back end")
    parser.add_argument(
        "--rounds", type=int, default=2, help="runs of each program, of which the best counts"
    )
    parser.add_argument("--json", type=Path, help="where the results go")
    options = parser.parse_intermixed_args()

    results = []
    selector = {"ONEAPI_DEVICE_SELECTOR": f"{options.backend}:*"} if options.backend else {}
    listed = re.findall(r"\]\[((\w+):\d+)\] (.*)", output_of([options.build / "bin/sycl-ls"], **selector))
    for device, backend, description in listed:
        if backend in BACK_ENDS:
            rows = measure(device, "falx_bench", compile_peers, options)
            print_table(f"{device} {description}", rows)
            calls = measure(device, "onemkl_bench", compile_libraries, options)
            print_table(f"{device} oneMKL", calls)
            results.append({"device": device, "description": description, "kernels": rows, "onemkl": calls})
    if options.json:
        options.json.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
