"""The file that keeps a study's finished runs, and the checks that they are runs of this study."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np

from ..core.bits import BitSpace
from ..core.kernels import Array
from ..core.space import Space
from ..running.same_problem import disagreement, fingerprints, fingerprints_differ, measured_apart
from ..running.setup import Setup
from ..support.files import FilePath, errors_naming
from .records import Record

VERSION = 3
ARRAYS = ("curve", "approach", "front", "generations")


class Journal:
    """One line of JSON for each finished run. A line that a crash cut short is dropped, and its run done again."""

    def __init__(self, folder: FilePath) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.path = Path(folder).absolute() / "runs.jsonl"

    def read(self) -> dict[tuple[str, str, int], Record]:
        if not self.path.exists():
            return {}
        records = {}
        with open(self.path, "rb") as file:
            for number, line in enumerate(file, start=1):
                if not line.endswith(b"\n") and b'{"version": '.startswith(line[:12]):
                    os.truncate(self.path, file.tell() - len(line))
                elif line.strip():  # An unfinished line that is none of ours is not ours to drop, and is refused.
                    record = self._record(line if line.endswith(b"\n") else line + b"?", number)
                    records[record.key] = record
        return records

    def _record(self, line: bytes, number: int) -> Record:
        try:
            data = json.loads(line)
            if (version := data.pop("version")) <= VERSION:
                data.update({name: np.array(data[name], dtype=float) for name in ARRAYS if data.get(name) is not None})
                if fronts := data.get("earlier_fronts"):
                    data["earlier_fronts"] = {
                        int(budget): np.array(front, dtype=float) for budget, front in fronts.items()
                    }
                return Record(**data)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise ValueError(
                f"{self.path}, line {number} is damaged. Delete the line, and that run will be done again."
            ) from None
        raise ValueError(
            f"{self.path} has format version {version}, and this simplega reads up to {VERSION}. Upgrade simplega."
        )

    def add(self, record: Record) -> None:
        data = {"version": VERSION, **{each.name: getattr(record, each.name) for each in fields(record)}}
        with errors_naming(self.path), open(self.path, "a", encoding="utf-8") as file:
            file.write(json.dumps(data, default=np.ndarray.tolist) + "\n")

    def refusal(self, record: Record, difference: str) -> ValueError:
        return ValueError(
            f"{self.path} has runs of {record.configuration!r} on {record.problem!r} with {difference}. "
            "Use a new folder, or a new name for what you changed."
        )

    def check_same_problem(self, records: Sequence[Record], setups: Mapping[str, Setup]) -> None:
        """`records` are the kept runs of one problem. A user's function is called on the best of them alone."""
        setup = setups[records[0].configuration]
        now = fingerprints(setup.caller)
        for record in records:
            if fingerprints_differ(record.fingerprints or (), now):
                raise self.refusal(record, "another formula, table or problem")
        doubtful = [record for record in records if not (all(now) and all(record.fingerprints or [None]))]
        if doubtful and not all(now):
            doubtful = [max(doubtful, key=lambda record: (record.feasible, setup.goal.sign * record.value))]
        for record in doubtful:
            if change := _disagreement(record, setups[record.configuration]):
                raise self.refusal(record, f"another objective or constraint: a saved answer gave {change}")


def genome_of(record: Record, space: Space) -> Array:
    read = space.from_editable if isinstance(space, BitSpace) else space.encode_each
    return read([record.chromosome])


def _disagreement(record: Record, setup: Setup) -> str | None:
    genome = genome_of(record, setup.space)

    def measure() -> list[float]:
        one = measured_apart(setup.caller, setup.constraints, genome)
        score, *tie_breakers = (scores[0] for scores in setup.goal.scores(one))
        constraints = one.constraints[0] if record.constraints else one.violation
        return [setup.goal.sign * score, *(tie_breakers if record.tie_breakers else ()), *constraints]

    saved = [record.value, *(record.tie_breakers or ()), *(record.constraints or [record.violation])]
    _, values = record.curve
    scale = abs(values[0]) if len(values) else 0.0
    return disagreement(saved, measure, max(scale, 1.0) if setup.constraints else scale)
