"""The file that keeps a study's finished runs, and the checks that they are runs of this study."""

from __future__ import annotations

import json
import math
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path

import numpy as np

from ..core.bits import BitSpace
from ..core.kernels import Array
from ..core.space import Space
from ..running.judge import Judge, measured_apart
from ..running.samples import unlike_rows
from ..running.saving.same_problem import Witness, disagreement, fingerprints_differ
from ..running.setup import Setup
from ..support.files import FilePath, patiently
from .records import Record

VERSION = 5
#: A kept answer, and so many solutions in all, are evaluated again to see that the problem is the same.
WITNESSES = 7
ARRAYS = ("curve", "approach", "front", "generations")


class Journal:
    """One line of JSON for each finished run. A line that a crash cut short is dropped, and its run done again."""

    def __init__(self, folder: FilePath) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.path = Path(folder).absolute() / "runs.jsonl"
        #: Lines that the disk has refused so far, and the length of the file before them.
        self.unwritten: list[bytes] = []
        self.length: int | None = None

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
        self.unwritten.append(json.dumps(data, default=np.ndarray.tolist).encode() + b"\n")
        try:
            patiently(self._write) if len(self.unwritten) == 1 else self._write()
        except OSError as error:
            if len(self.unwritten) == 1:
                warnings.warn(f"{self.path} could not be saved, and the study goes on without: {error}", stacklevel=2)

    def _write(self) -> None:
        with open(self.path, "ab") as file:
            if self.length is not None:  # The last try may have left half a line.
                file.truncate(self.length)
            self.length = file.seek(0, os.SEEK_END)
            file.writelines(self.unwritten)
        self.unwritten, self.length = [], None

    def refusal(self, record: Record, difference: str) -> ValueError:
        return ValueError(
            f"{self.path} has runs of {record.configuration!r} on {record.problem!r} with {difference}. "
            "Use a new folder, or a new name for what you changed."
        )

    def check_same_problem(self, records: Sequence[Record], setups: Mapping[str, Setup]) -> None:
        """`records` are the kept runs of one problem. The functions are tried on the solutions of one configuration."""
        for record in records:
            if fingerprints_differ(record.fingerprints or (), setups[record.configuration].fingerprints):
                raise self.refusal(record, "another formula, table or problem")
        if not (doubtful := [record for record in records if not all(record.fingerprints or [None])]):
            return
        chosen = max(doubtful, key=lambda record: len(record.samples or ()))
        setup = setups[chosen.configuration]
        own = [record for record in doubtful if record.configuration == chosen.configuration]
        witnesses = [witness for record in own for witness in _witnesses(record, setup)]
        rows = unlike_rows(np.concatenate([genome for genome, _ in witnesses]), WITNESSES) if witnesses else []
        measure = partial(measured_apart, setup.caller, Judge(setup.caller, setup.constraints))
        if change := disagreement([witnesses[row] for row in rows], measure, setup.goal, setup.noisy):
            raise self.refusal(chosen, f"another objective or constraint: {change}")


def genome_of(record: Record, space: Space) -> Array:
    read = space.from_editable if isinstance(space, BitSpace) else space.encode_each
    return read([record.chromosome])


def _witnesses(record: Record, setup: Setup) -> list[Witness]:
    """An answer that a cheap constraint turned away was never evaluated."""
    numbers = [record.value, *(record.tie_breakers or ()), *(record.constraints or ())]
    answer = [Witness(genome_of(record, setup.space), numbers)] if math.isfinite(record.value) else []
    return answer + [Witness(setup.space.from_bytes([bytes.fromhex(key)]), own) for key, own in record.samples or ()]
