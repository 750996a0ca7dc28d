#!/usr/bin/env python3
"""Draws the results of run.py: how many times as fast as each peer Falx is."""

import argparse
import json
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure


def draw(axes: Any, result: dict[str, Any]) -> None:
    rows = result["kernels"]
    peers = sorted({name for row in rows.values() for name in row["time"]} - {"Falx"})
    height = 0.8 / max(len(peers), 1)
    for number, peer in enumerate(peers):
        times = [(place, row["time"]) for place, row in enumerate(rows.values()) if peer in row["time"]]
        gains = [time[peer] / time["Falx"] for _, time in times]
        places = [place - 0.4 + (number + 0.5) * height for place, _ in times]
        bars = axes.barh(places, [gain - 1 for gain in gains], height, left=1, label=f"against {peer}")
        axes.bar_label(bars, [f"{gain:.2f}" for gain in gains], padding=2, fontsize=7)
    axes.set_yticks(range(len(rows)), list(rows))
    axes.invert_yaxis()
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.15)
    axes.use_sticky_edges = False
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("Falx's speed, as a multiple of the peer's")
    axes.set_title(result["description"], fontsize=9)
    axes.legend(fontsize=8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="JSON files from run.py")
    parser.add_argument("--output", type=Path, required=True, help="the picture, as SVG or PNG")
    options = parser.parse_args()

    results = [result for path in options.results for result in json.loads(path.read_text())]
    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(6 * len(results), 6), layout="constrained")
    for axes, result in zip(figure.subplots(ncols=len(results), squeeze=False)[0], results, strict=True):
        draw(axes, result)
    figure.savefig(options.output, metadata={"Date": None})


if __name__ == "__main__":
    main()
