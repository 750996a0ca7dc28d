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
    has_fma: bool
    digests: dict[int, dict[str, str]] = field(default_factory=dict)  # by launch
    failure: str = ""
    stage: str = "on the host"


@dataclass(frozen=True)
class Job:
    folder: Path
    program: Program
    kernels: list[int]
    form: Form
    library: Path  # libfalx.so.1
    timeout: int

    def run(self) -> list[Outcome]:
        with tempfile.TemporaryDirectory() as temporary:
            scratch = Path(temporary)
            libraries = self.library.parent
            if self.form.ahead_of_time:  # away from its code generator, the library has only the stored code
                libraries = Path(shutil.copy(self.library, scratch)).parent
            paths = [str(libraries), os.environ.get("LD_LIBRARY_PATH", "")]
            environment = {**os.environ, **self.form.environment, "FALX_TRACE": "kernels"}
            environment["LD_LIBRARY_PATH"] = ":".join(filter(None, paths))
            environment["FALX_CACHE_DIR"] = str(scratch / "cache")
            if not self.form.specialised:
                return self._run_all(self.kernels, "", [], environment, scratch)
            cold = self._run_all(self.kernels, "cold", ["--specialise"], environment, scratch)
            passed = [outcome.kernel for outcome in cold if not outcome.failure]
            warm = self._run_all(passed, "warm", [], environment, scratch)
            for outcome in warm:
                if not outcome.failure and not found_variant(scratch / "trace-warm", outcome.kernel):
                    outcome.failure = "the trace does not show that its specialised variant was loaded"
            return cold + warm

    def _run_all(
        self, kernels: list[int], cache: str, options: list[str], environment: dict[str, str], scratch: Path
    ) -> list[Outcome]:
        """Starts the program again after each kernel that ends it."""
        name = " ".join(filter(None, [self.program.flags, self.form.name, cache]))
        outcomes = {kernel: Outcome(kernel, name, self.form.has_fma) for kernel in kernels}
        environment = {**environment, "FALX_TRACE_FILE": str(scratch / f"trace-{cache}")}
        left = list(kernels)
        while left:
            command = [str(self.folder / self.program.file), f"--timeout={self.timeout}", *options]
            # Not a pipe, which a code generator that outlives the program would hold open.
            with tempfile.TemporaryFile("w+", errors="replace") as output:
                status = subprocess.call(
                    [*command, *map(str, left)], env=environment, stdout=output, stderr=output
                )
                output.seek(0)
                started, ended, remarks = read_lines(output.read().splitlines(), outcomes)
            if status in (0, 1) and ended == left:
                break
            why = " ".join([self._spell(status), *remarks[-3:]])
            if not started:
                raise RuntimeError(f"{self.program.file} ({name}) ran no kernel: it {why}")
            last = outcomes[started[-1]]
            last.failure = last.failure or f"{last.stage if started != ended else 'at exit'}: {why}"
            left = left[len(started) :]
        return list(outcomes.values())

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
