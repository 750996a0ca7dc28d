"""Runs one program in one form, and reads what main.cpp prints."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from forms import Form
from manifest import Program


@dataclass
class Outcome:
    """How one kernel did in one process."""

    kernel: int
    form: str
    instructions: str
    digests: dict[int, dict[str, str]] = field(default_factory=dict)  # by launch
    failure: str = ""
    stage: str = "on the host"


@dataclass(frozen=True)
class Job:
    folder: Path
    program: Program
    kernels: list[int]
    form: Form
    library: Path  # libfalx.so.2
    timeout: int

    def run(self) -> list[Outcome]:
        """Starts again after each kernel that ends the program, with a cache that does not ask for its code."""
        outcomes: list[Outcome] = []
        left = self.kernels
        while left:
            with tempfile.TemporaryDirectory() as temporary:
                first = self._run_once(left, "cold" if self.form.specialised else "", Path(temporary))
                outcomes += first
                if self.form.specialised:
                    outcomes += self._run_warm(
                        [each.kernel for each in first if not each.failure], Path(temporary)
                    )
            left = left[len(first) :]
        return outcomes

    def _run_warm(self, kernels: list[int], scratch: Path) -> list[Outcome]:
        outcomes: list[Outcome] = []
        while left := kernels[len(outcomes) :]:
            outcomes += self._run_once(left, "warm", scratch)
        for outcome in outcomes:
            if not outcome.failure and not found_variant(scratch / "trace-warm", outcome.kernel):
                outcome.failure = "the trace does not show that its specialised variant was loaded"
        return outcomes

    def _environment(self, cache: str, scratch: Path) -> dict[str, str]:
        libraries = self.library.parent
        if self.form.ahead_of_time:  # away from its code generator, the library has only the stored code
            libraries = Path(shutil.copy(self.library, scratch)).parent
        return {
            **os.environ,
            "FALX_TIER": "full",
            **self.form.environment,
            "LD_LIBRARY_PATH": ":".join(filter(None, [str(libraries), os.environ.get("LD_LIBRARY_PATH")])),
            "FALX_CACHE_DIR": str(scratch / "cache"),
            "FALX_TRACE": "kernels",
            "FALX_TRACE_FILE": str(scratch / f"trace-{cache}"),
        }

    def _run_once(self, kernels: list[int], cache: str, scratch: Path) -> list[Outcome]:
        """Returns the outcomes of the kernels that the program reached."""
        name = " ".join(filter(None, [self.program.flags, self.form.name, cache]))
        outcomes = {kernel: Outcome(kernel, name, self.form.instructions) for kernel in kernels}
        command = [str(self.folder / self.program.file), f"--timeout={self.timeout}", *map(str, kernels)]
        command += ["--specialise"] * (cache == "cold")
        # Not a pipe, which a code generator that outlives the program would hold open.
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            environment = self._environment(cache, scratch)
            status = subprocess.call(command, env=environment, stdout=output, stderr=output)
            output.seek(0)
            started, ended, remarks = read_lines(output.read().splitlines(), outcomes)
        if ended != kernels or status != any(outcome.failure for outcome in outcomes.values()):
            why = " ".join([self._spell(status), *remarks[-3:]])
            if not started:
                raise RuntimeError(f"{self.program.file} ({name}) ran no kernel: it {why}")
            last = outcomes[started[-1]]
            last.failure = last.failure or f"{last.stage if started != ended else 'at exit'}: {why}"
        return [outcomes[kernel] for kernel in started]

    def _spell(self, status: int) -> str:
        if status == -signal.SIGALRM:
            return f"hung for {self.timeout} s"
        return (
            f"crashed with {signal.Signals(-status).name}" if status < 0 else f"exited with status {status}"
        )


def read_lines(lines: list[str], outcomes: dict[int, Outcome]) -> tuple[list[int], list[int], list[str]]:
    """Fills in the outcomes. Returns the kernels that started, those that ended, and other output."""
    started: list[int] = []
    ended: list[int] = []
    remarks: list[str] = []
    for line in lines:
        verb, number, *rest = [*line.split(" ", 2), "", ""]
        outcome = outcomes.get(int(number)) if number.isdigit() else None
        if outcome and verb == "starts":
            started.append(outcome.kernel)
            remarks = []
        elif outcome and verb == "ends":
            ended.append(outcome.kernel)
        elif outcome and verb == "launches":
            outcome.stage = f"in launch {rest[0]}"
        elif outcome and verb == "awaits":
            outcome.stage = "while its specialised variant was compiled"
        elif outcome and verb == "fails":
            outcome.failure = f"{outcome.stage}: {rest[0]}"
        elif outcome and verb == "digests":
            launch, *pairs = rest[0].split()
            outcome.digests[int(launch)] = dict(pair.split("=") for pair in pairs)
        else:
            remarks.append(line)
    return started, ended, remarks


def found_variant(trace: Path, kernel: int) -> bool:
    """A launch takes the variant that assumes the most, so one that was in the cache is the one that ran."""
    marks = [f"random_kernel<{kernel}>", "found in the cache", "this range"]
    return any(all(mark in line for mark in marks) for line in trace.read_text().splitlines())
