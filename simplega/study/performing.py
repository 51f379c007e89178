"""Doing a study's runs, here or on workers. A run that kills its worker is recorded, and the rest go on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from typing import NamedTuple

import joblib

from ..running.shipping import Parcel, shares_memory
from .records import Record
from .runs import Task, perform


class Job(NamedTuple):
    record: Record
    task: Task


def performed(jobs: Sequence[Job], n_jobs: int) -> Iterator[Record]:
    waiting = {job.record.key: job for job in jobs}
    while waiting:
        try:
            for record in _on_workers(list(waiting.values()), n_jobs):
                del waiting[record.key]
                yield record
        except Exception as error:
            if not _is_a_death(error):
                raise
            # Nothing says which run it was, so those that may have been under way are done again, one at a time.
            for job in list(waiting.values())[: 2 * joblib.effective_n_jobs(n_jobs)]:
                del waiting[job.record.key]
                yield _alone(job, n_jobs)


def _is_a_death(error: Exception) -> bool:
    return isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker"  # The second is Dask's.


def _alone(job: Job, n_jobs: int) -> Record:
    try:
        (record,) = _on_workers([job], n_jobs)
    except Exception as error:
        if not _is_a_death(error):
            raise
        return replace(job.record, error=f"The worker died in this run ({type(error).__name__}).")
    return record


def _on_workers(jobs: Sequence[Job], n_jobs: int) -> Iterator[Record]:
    backend, _ = joblib.parallel.get_active_backend()
    # The multiprocessing back end neither hands runs over as they finish nor notices a death. Loky does both.
    instead = None if backend.supports_return_generator else "loky"
    parallel = joblib.Parallel(n_jobs, backend=instead, return_as="generator_unordered", max_nbytes=None)
    in_this_process = shares_memory(n_jobs)
    parcels = {key: Parcel(task, in_this_process) for key, task in {id(job.task): job.task for job in jobs}.items()}
    return parallel(joblib.delayed(_perform)(job.record, parcels[id(job.task)]) for job in jobs)


def _perform(record: Record, parcel: Parcel[Task]) -> Record:
    return perform(record, parcel.opened(record.key))
