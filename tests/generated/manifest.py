"""The list of programs that the build step leaves for the run step."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

FILE_NAME = "manifest.json"


@dataclass(frozen=True)
class Program:
    """One build of a shard."""

    file: str
    flags: str
    kernels: list[int]
    shard: int
    first: bool  # of the shard's builds
    thorough: bool  # the first build of a shard that has them all
    targets: str  # for which it is compiled ahead of time


@dataclass(frozen=True)
class Manifest:
    seed: int
    without: list[str]
    features: dict[int, list[str]]  # of each kernel
    programs: list[Program]

    def save(self, folder: Path) -> None:
        (folder / FILE_NAME).write_text(json.dumps(asdict(self)))

    @staticmethod
    def load(folder: Path) -> Manifest:
        fields = json.loads((folder / FILE_NAME).read_text())
        features = {int(number): names for number, names in fields["features"].items()}
        programs = [Program(**program) for program in fields["programs"]]
        return Manifest(fields["seed"], fields["without"], features, programs)
