"""Compares the outcomes of a kernel in all its forms, and says what is wrong."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from running import Outcome


def some_of(forms: Sequence[str]) -> str:
    return ", ".join(forms[:4]) + (f" and {len(forms) - 4} more" if len(forms) > 4 else "")


def failures(outcomes: Sequence[Outcome]) -> list[str]:
    forms: dict[str, list[str]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.failure:
            forms[outcome.failure].append(outcome.form)
    return [f"[{some_of(names)}] {failure}" for failure, names in forms.items()]


def differences(outcomes: Sequence[Outcome]) -> list[str]:
    """Each set of forms that agree with each other is held against the first such set."""
    agreeing: dict[tuple[tuple[str, str], ...], list[str]] = defaultdict(list)
    for outcome in outcomes:
        for launch, digests in outcome.digests.items():
            agreeing[tuple(digests.items())].append(outcome.form + f" from launch {launch}" * (launch > 1))
    sets = list(agreeing.items())
    return [
        f"[{some_of(forms)}] and [{some_of(sets[0][1])}] differ in "
        + ", ".join(name for name, digest in digests if (name, digest) not in sets[0][0])
        for digests, forms in sets[1:]
    ]


def problems(outcomes: Sequence[Outcome]) -> list[str]:
    found = failures(outcomes)
    for instructions in sorted({outcome.instructions for outcome in outcomes}):
        found += differences([outcome for outcome in outcomes if outcome.instructions == instructions])
    return found
