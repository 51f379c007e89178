"""One run of a study, and the file that keeps the finished ones."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..api.result import Generation
from ..problems.problem import Problem

VERSION = 1
CURVE_POINTS = 60


@dataclass(slots=True)
class Record:
    problem: str
    configuration: str
    seed: int
    #: A digest of all that decides the run, so that a changed study cannot pass for the old one.
    settings: str
    value: float = math.nan
    feasible: bool = False
    violation: float = math.nan
    evaluations: int = 0
    #: None if the run never came within the tolerance of the problem's optimum.
    evaluations_to_target: int | None = None
    seconds: float = 0.0
    stop_reason: str = "error"
    chromosome: str = ""
    error: str = ""
    #: The evaluations at which the best feasible value improved, and the values.
    curve: list[list[float]] = field(default_factory=lambda: [[], []])

    @property
    def key(self) -> tuple[str, str, int]:
        return self.problem, self.configuration, self.seed


def perform(record: Record, problem: Problem, options: Mapping[str, Any], target: float | None) -> Record:
    """Fill in a record. A failure goes into it, and does not sink the study."""
    improvements: dict[int, float] = {}

    def watch(generation: Generation) -> None:
        if (best := generation.best) and best.feasible:
            improvements[best.evaluation] = generation.run.goal.sign * best.key[1]

    try:
        result = problem.solve(**options, seed=record.seed, watch=watch, progress=False)
    except Exception as error:
        record.error = f"{type(error).__name__}: {error}"
        record.evaluations = getattr(getattr(error, "partial_result", None), "evaluations", 0)
        return record
    sign = result.history.sign
    record.value, record.chromosome = sign * result.top[0].key[1], result.bits
    for name in ("feasible", "violation", "evaluations", "seconds", "stop_reason"):
        setattr(record, name, getattr(result, name))
    if target is not None:
        record.evaluations_to_target = next(
            (at for at, value in improvements.items() if sign * value >= sign * target), None
        )
    points = list(improvements.items())
    kept = sorted({*points[:: len(points) // CURVE_POINTS + 1], *points[-1:]})
    record.curve = [[at for at, _ in kept], [value for _, value in kept]]
    return record


class Journal:
    """One line of JSON for each finished run. A line that a crash cut short is dropped, and its run done again."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.path = Path(folder) / "runs.jsonl"

    def read(self) -> dict[tuple[str, str, int], Record]:
        if not self.path.exists():
            return {}
        *lines, unfinished = self.path.read_bytes().split(b"\n")
        records = [self._record(line, number) for number, line in enumerate(lines, start=1) if line.strip()]
        if unfinished:
            os.truncate(self.path, self.path.stat().st_size - len(unfinished))
        return {record.key: record for record in records}

    def _record(self, line: bytes, number: int) -> Record:
        try:
            fields = json.loads(line)
            if (version := fields.pop("version")) <= VERSION:
                return Record(**fields)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise ValueError(
                f"{self.path}, line {number} is damaged. Delete the line, and that run will be done again."
            ) from None
        raise ValueError(
            f"{self.path} has format version {version}, and this simplega reads up to {VERSION}. Upgrade simplega."
        )

    def add(self, record: Record) -> None:
        with open(self.path, "a", encoding="utf-8") as file:
            file.write(json.dumps({"version": VERSION, **asdict(record)}) + "\n")
