"""Sending the user's functions to other processes, and their errors back."""

from __future__ import annotations

import hashlib
import importlib
import io
import pickle
import random
import site
import sys
import sysconfig
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

#: The values in a module that count as its settings.
SETTINGS = (int, float, str, np.generic, np.ndarray, tuple, list, dict)


class Parcel:
    """A function that can be called in another process. Threads share this one's memory, and need no copy."""

    def __init__(self, function: Callable[..., Any], shares_memory: bool) -> None:
        self.contents: Any = (function, []) if shares_memory else _packed(function)

    @cached_property
    def opened(self) -> tuple[Callable[..., Any], list[tuple[Any, object]]]:
        """The function; and each random generator that came with it, beside a digest of the state that it came in."""
        if not isinstance(self.contents, bytes):
            return self.contents
        unpickler = pickle.Unpickler(io.BytesIO(self.contents))  # Our own bytes, sent by the run itself.
        return unpickler.load(), [(each, hashlib.sha256(pickle.dumps(each)).digest()) for each in unpickler.load()]

    def __call__(self, occasion: object, *arguments: Any) -> Any:
        """Every copy would draw the same noise. With an `occasion`, its noise is that occasion's own."""
        function, generators = self.opened
        for place, (generator, origin) in enumerate(generators if occasion else ()):
            _reseed(generator, hashlib.sha256(repr((occasion, place, origin)).encode()).digest())
        return function(*arguments)


def _reseed(generator: Any, entropy: bytes) -> None:
    words = np.frombuffer(entropy, dtype=np.uint32)
    if isinstance(generator, np.random.BitGenerator):
        generator.state = type(generator)(words).state
    else:
        generator.seed(entropy if isinstance(generator, random.Random) else words)


def _packed(function: Callable[..., Any]) -> bytes:
    """The user's own modules go by value. A worker that imported them afresh would miss what has been set since."""
    modules = _users_modules()
    with ExitStack() as as_found:
        for name in modules.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(modules[name])
            as_found.callback(cloudpickle.unregister_pickle_by_value, modules[name])
        packer = _Packer(file := io.BytesIO(), modules)
        try:
            packer.dump(function)
        except (TypeError, pickle.PicklingError) as error:
            raise TypeError(
                f"Your functions cannot be sent to a worker: {error}. Make that object inside the function, "
                "or leave out n_jobs and timeout."
            ) from error
        packer.dump(packer.generators)  # A pickler remembers, so these will load as the very same objects.
    return file.getvalue()


def _users_modules() -> dict[str, ModuleType]:
    """Those of packages that are written in Python throughout, and not installed."""
    installed = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
    loaded = sys.modules.copy().items()
    files = {name: file for name, module in loaded if (file := getattr(module, "__dict__", {}).get("__file__"))}
    others = {name.split(".")[0] for name, file in files.items() if file.startswith(installed) or file[-3:] != ".py"}
    others |= {"simplega", "__main__", "__mp_main__"}
    return {each.__name__: each for each in (sys.modules[name] for name in files if name.split(".")[0] not in others)}


class _Packer(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, modules: dict[str, ModuleType]) -> None:
        super().__init__(file)
        self.generators: list[object] = []
        self.homes = {id(value): (module, name) for module in modules.values() for name, value in vars(module).items()}

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, np.random.RandomState | np.random.BitGenerator | random.Random):
            self.generators.append(thing)
        if id(thing) in self.homes and _must_be_imported(thing):
            module, name = self.homes[id(thing)]
            settings = {key: value for key, value in vars(module).items() if _is_setting(key, value)}
            return _imported, (module.__name__, name, cloudpickle.dumps(settings))
        return super().reducer_override(thing)


def _must_be_imported(thing: object) -> bool:
    """Such as a lock, a connection or a function with a cache, none of which can be copied."""
    return hasattr(type(thing), "cache_info") or not (isinstance(thing, FunctionType | ModuleType) or _travels(thing))


def _is_setting(name: str, value: object) -> bool:
    return not name.startswith("__") and isinstance(value, SETTINGS) and _travels(value)


def _travels(thing: object) -> bool:
    try:
        return isinstance(thing, type | np.ndarray) or bool(cloudpickle.dumps(thing))
    except Exception:  # A user's object can hold anything.
        return False


def _imported(module_name: str, name: str, settings: bytes) -> object:
    module = importlib.import_module(module_name)
    vars(module).update(pickle.loads(settings))
    return getattr(module, name)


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
        return _blank, (type(self.error),), {"args": self.error.args, **vars(self.error)}


def _blank(kind: type[BaseException]) -> BaseException:
    return kind.__new__(kind)
