#!/usr/bin/env python3
"""Draws the results of run.py: how many times as fast as each peer Falx is."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

COLOURS = {"CUDA": "#009e73", "DPC++": "#0072b2", "OpenMP": "#e69f00"}


def device_name(description: str) -> str:
    """Drops the platform and the versions from a line of sycl-ls."""
    return re.sub(r"^.*?, |( [\d.]+)? \[.*\]$", "", description)


def draw(axes: Any, result: dict[str, Any]) -> None:
    rows = result["kernels"]
    peers = sorted({name for row in rows.values() for name in row["time"]} - {"Falx"})
    height = 0.8 / max(len(peers), 1)
    for number, peer in enumerate(peers):
        times = [(place, row["time"]) for place, row in enumerate(rows.values()) if peer in row["time"]]
        gains = [time[peer] / time["Falx"] for _, time in times]
        places = [place - 0.4 + (number + 0.5) * height for place, _ in times]
        lengths = [gain - 1 for gain in gains]
        bars = axes.barh(places, lengths, height, left=1, label=f"against {peer}", color=COLOURS.get(peer))
        labels = [f"{gain:.{1 if gain >= 3 else 2}f}" for gain in gains]
        axes.bar_label(bars, labels, padding=2, fontsize=9 if len(peers) == 1 else 8)
    axes.set_yticks(range(len(rows)), [name.replace("_", " ") for name in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines[["left", "top", "right"]].set_visible(False)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_locator(LogLocator(base=2, numticks=12))
    axes.xaxis.set_major_formatter(lambda gain, _: f"{gain:g}" if gain >= 1 else f"1/{1 / gain:g}")
    axes.margins(x=0.15)
    axes.use_sticky_edges = False
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_title(device_name(result["description"]), fontweight="bold", pad=22)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(peers), frameon=False, borderaxespad=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="JSON files from run.py")
    parser.add_argument("--output", type=Path, required=True, help="the picture, as SVG or PNG")
    options = parser.parse_args()

    results = [result for path in options.results for result in json.loads(path.read_text())]
    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(4.6 * len(results), 5.8), layout="constrained")
    figure.supxlabel(
        "Falx's speed as a multiple of the peer's.\nRight of the line, Falx is faster.", fontsize=11
    )
    for axes, result in zip(figure.subplots(ncols=len(results), squeeze=False)[0], results, strict=True):
        draw(axes, result)
    figure.savefig(options.output, metadata={"Date": None})


if __name__ == "__main__":
    main()
