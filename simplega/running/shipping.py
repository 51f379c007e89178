"""Sending the user's functions to other processes, and their errors back.

A function travels with a copy of any random generator that it owns, and every copy would draw the same noise.
So each copy is given a stream of its own.
"""

from __future__ import annotations

import gc
import hashlib
import io
import os
import pickle
import random
import sys
import traceback
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar

import cloudpickle
import numpy as np

Cargo = TypeVar("Cargo")
GENERATORS = (np.random.BitGenerator, np.random.RandomState, random.Random)


class _NotingGenerators(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.generators: list[object] = []

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, GENERATORS):
            self.generators.append(thing)
        return super().reducer_override(thing)


class Parcel(Generic[Cargo]):
    """Workers that are threads share this process's memory, so for them nothing is copied."""

    def __init__(self, cargo: Cargo, shared_memory: bool) -> None:
        self.cargo = cargo if shared_memory else None
        self.sender = os.getpid()
        file = io.BytesIO()
        if not shared_memory:
            pickler = _NotingGenerators(file)
            pickler.dump(cargo)
            pickler.dump(pickler.generators)  # A pickler remembers, so these will load as the very same objects.
        self.pickled = file.getvalue()

    def opened(self, occasion: Sequence[object]) -> Cargo:
        """A copy whose noise depends on the `occasion`, so that a seeded run can still be repeated."""
        if self.cargo is not None:
            return self.cargo
        unpickler = pickle.Unpickler(io.BytesIO(self.pickled))  # Our own bytes, sent by the run itself.
        cargo, generators = unpickler.load(), unpickler.load()
        if os.getpid() != self.sender:
            _reseed_this_process(len(sys.modules))
        for generator in generators:
            state = generator.state if isinstance(generator, np.random.BitGenerator) else generator.random()
            _reseed(generator, hashlib.sha256(repr((occasion, state)).encode()).digest())
        return cargo


@lru_cache(maxsize=1)
def _reseed_this_process(modules_loaded: int) -> None:
    """A generator at the top of a module does not travel: each worker makes its own, from the same seed."""
    for thing in gc.get_objects():
        if issubclass(type(thing), GENERATORS):
            _reseed(thing, os.urandom(32))


def _reseed(generator: Any, entropy: bytes) -> None:
    words = np.frombuffer(entropy, dtype=np.uint32)
    if isinstance(generator, np.random.BitGenerator):
        generator.state = type(generator)(words).state
    else:
        generator.seed(entropy if isinstance(generator, random.Random) else words)


class WorkerTraceback(Exception):
    """Carries the text of a traceback from a worker, since the traceback itself cannot travel."""


class ErrorReport:
    """An exception in a form that survives the journey, whatever its constructor takes."""

    def __init__(self, error: BaseException) -> None:
        self.text = "".join(traceback.format_exception(error))
        for form in (error, _WithoutConstructor(error), RuntimeError(f"{type(error).__name__}: {error}")):
            try:
                self.pickled = cloudpickle.dumps(form)
                if str(pickle.loads(self.pickled)) == str(error):
                    return
            except Exception:  # A user's exception can hold anything.
                continue

    def error(self) -> BaseException:
        error = pickle.loads(self.pickled)
        error.__cause__ = WorkerTraceback(self.text)
        return error


class _WithoutConstructor:
    def __init__(self, error: BaseException) -> None:
        self.error = error

    def __reduce__(self) -> Any:
        return _rebuilt, (type(self.error), self.error.args, vars(self.error))


def _rebuilt(kind: type[BaseException], arguments: tuple[Any, ...], attributes: dict[str, Any]) -> BaseException:
    error = kind.__new__(kind)
    error.args = arguments
    vars(error).update(attributes)
    return error


def shares_memory(n_jobs: int) -> bool:
    import joblib

    backend, _ = joblib.parallel.get_active_backend()
    return joblib.effective_n_jobs(n_jobs) == 1 or isinstance(backend, joblib.parallel.BACKENDS["threading"])
