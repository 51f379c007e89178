"""Sending the user's functions to other processes, and their errors back.

The user's own code travels by value, with all that it uses. An import would miss whatever has been set since, run the
file as it is now, and fail on a machine that lacks it. Only what cannot be copied is taken from an import.
"""

from __future__ import annotations

import functools
import gc
import hashlib
import importlib
import io
import pickle
import random
import site
import sys
import sysconfig
import threading
import traceback
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter, itemgetter
from types import CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

import cloudpickle
import numpy as np

#: What counts as a module's settings, alone or in a list, tuple or dict.
SETTINGS = (bool, int, float, str, type(None))
#: The types that only hold other things.
HOLDERS = (dict, list, tuple, SimpleNamespace, CellType)
CACHED = type(functools.cache(abs))
CALLABLES = (FunctionType, MethodType, CACHED, functools.partial, staticmethod, classmethod, property)
#: By the name of a module, some of its variables.
Values = dict[str, dict[str, Any]]


class Parcel:
    """A function that can be called in another process. Threads share this one's memory, and need no copy."""

    def __init__(self, function: Callable[..., Any], shares_memory: bool) -> None:
        modules = {} if shares_memory else _users_modules()
        self.settings = _values(modules, _is_setting)
        self.contents: Any = (function, _Noise(), {}) if shares_memory else _packed(function, modules)

    @functools.cached_property
    def opened(self) -> tuple[Callable[..., Any], _Noise, Values]:
        """The function, the random generators that came with it, and the modules' variables that did."""
        if not isinstance(self.contents, bytes):
            return self.contents
        unpickler = pickle.Unpickler(io.BytesIO(self.contents))  # Our own bytes, sent by the run itself.
        (function, noise), (generators, values) = unpickler.load(), unpickler.load()
        noise.origins = {each: hashlib.sha256(pickle.dumps(each)).digest() for each in generators}
        return function, noise, values

    def move_in(self) -> None:
        """Open it in a process of its own. A module that is imported there after all gets the sender's values."""
        sys.meta_path.insert(0, _Overlay(self.settings))
        for name, values in self.opened[2].items():
            self.settings[name] |= values
            if name in sys.modules:
                vars(sys.modules[name]).update(values)

    def __call__(self, occasion: object, *arguments: Any) -> Any:
        function, noise, _ = self.opened
        if occasion:
            noise.reseed(occasion)
        return function(*arguments)


class _Overlay:
    def __init__(self, values: Values) -> None:
        self.values = values

    def find_spec(self, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        if name not in self.values or not (spec := PathFinder.find_spec(name, path)) or not spec.origin:
            return None
        values = self.values[name]

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                vars(module).update(values)

        spec.loader = Loader(name, spec.origin)
        return spec


class _Noise:
    """Every copy of a generator would draw the same noise."""

    def __init__(self) -> None:
        #: For each generator, a digest of the state that it came in.
        self.origins: dict[Any, bytes] = {}
        #: The states that they would have had without reseeding.
        self.states: list[Any] | None = None

    def reseed(self, occasion: object) -> None:
        self.states = self.states or [each.__getstate__() for each in self.origins]
        for place, (generator, origin) in enumerate(self.origins.items()):
            _reseed(generator, hashlib.sha256(repr((occasion, place, origin)).encode()).digest())

    @contextmanager
    def suspended(self) -> Iterator[None]:
        states, self.states = self.states, None
        noisy = states and self._exchange(states)
        try:
            yield
        finally:
            self.states = noisy and self._exchange(noisy)

    def _exchange(self, states: list[Any]) -> list[Any]:
        before = [each.__getstate__() for each in self.origins]
        for generator, state in zip(self.origins, states):
            generator.__setstate__(state)
        return before


def _reseed(generator: Any, entropy: bytes) -> None:
    words = np.frombuffer(entropy, dtype=np.uint32)
    if isinstance(generator, np.random.BitGenerator):
        generator.state = type(generator)(words).state
    else:
        generator.seed(entropy if isinstance(generator, random.Random) else words)


def _packed(function: Callable[..., Any], modules: dict[str, ModuleType]) -> bytes:
    with ExitStack() as as_found:
        for name in modules.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(modules[name])
            as_found.callback(cloudpickle.unregister_pickle_by_value, modules[name])
        with suppress(Exception):  # Usually all can be copied, and the modules need not be searched.
            return _Packer(modules, {}).packed(function)
        try:
            return _Packer(modules, _homes(modules)).packed(function)
        except (TypeError, pickle.PicklingError) as error:
            raise TypeError(
                f"Your functions cannot be sent to a worker: {error}. Make that object inside the function, "
                "or leave out n_jobs and timeout."
            ) from error


def _users_modules() -> dict[str, ModuleType]:
    """Those of packages that are written in Python throughout, and not installed."""
    installed = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
    loaded = sys.modules.copy().items()
    files = {name: file for name, module in loaded if (file := getattr(module, "__dict__", {}).get("__file__"))}
    others = {name.split(".")[0] for name, file in files.items() if file.startswith(installed) or file[-3:] != ".py"}
    others |= {"simplega", "__main__", "__mp_main__"}
    return {each.__name__: each for each in (sys.modules[name] for name in files if name.split(".")[0] not in others)}


def _values(modules: dict[str, ModuleType], is_wanted: Callable[[Any], bool]) -> Values:
    return {
        name: {key: value for key, value in vars(module).items() if key[:2] != "__" and is_wanted(value)}
        for name, module in modules.items()
    }


def _is_setting(value: Any) -> bool:
    items = [*value, *value.values()] if type(value) is dict else value if type(value) in (list, tuple) else [value]
    return all(type(each) in SETTINGS or issubclass(type(each), np.number) for each in items)


class _Copier(cloudpickle.Pickler):
    """It also copies locks, which guard only their own process, and the weak table in a `singledispatch`."""

    dispatch_table = ChainMap(
        {
            type(threading.Lock()): lambda _: (threading.Lock, ()),
            type(threading.RLock()): lambda _: (threading.RLock, ()),
            WeakKeyDictionary: lambda table: (WeakKeyDictionary, (), None, None, iter(table.items())),
        },
        cloudpickle.Pickler.dispatch_table,
    )


def _travels(thing: object, pickler: Any = _Copier) -> bool:
    try:
        pickler(io.BytesIO()).dump(thing)
    except Exception:  # A user's object can hold anything.
        return False
    return True


class _Packer(_Copier):
    def __init__(self, modules: dict[str, ModuleType], homes: dict[int, tuple[Any, ...]]) -> None:
        self.file, self.modules, self.homes, self.noise = io.BytesIO(), modules, homes, _Noise()
        self.generators: list[object] = []
        super().__init__(self.file)

    def packed(self, function: Callable[..., Any]) -> bytes:
        self.dump((function, self.noise))
        sent = self.memo.copy()  # A pickler remembers, so these will load as the very same objects.
        self.dump((self.generators, _values(self.modules, lambda value: id(value) in sent)))
        return self.file.getvalue()

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, np.random.RandomState | np.random.BitGenerator | random.Random):
            self.generators.append(thing)
        if isinstance(thing, CACHED) and not self._is_installed(thing):
            state = (vars(thing), _remembered(thing), self.noise)
            return _empty_cache, (thing.cache_parameters(),), state, None, None, _fill_cache
        if id(thing) in self.homes and not _is_open(thing, self.modules) and not _travels(thing):
            attributes = {
                name: value
                for name, value in getattr(thing, "__dict__", {}).items()
                if type(value).__module__ in self.modules or _travels(value, cloudpickle.Pickler)
            }
            return _imported, (type(thing).__name__, *self.homes[id(thing)]), attributes or None, None, None, _update
        return super().reducer_override(thing)

    def _is_installed(self, function: Any) -> bool:
        home = None if function.__module__ in (*self.modules, "__main__") else sys.modules.get(function.__module__)
        return getattr(home, getattr(function, "__name__", ""), None) is function


def _is_open(thing: object, modules: dict[str, ModuleType]) -> bool:
    """Whether it may be sent part by part. A library's object, such as a connection, must stay whole."""
    kind = thing if isinstance(thing, type) else type(thing)
    return isinstance(thing, HOLDERS + CALLABLES) or kind.__module__ in modules


def _homes(modules: dict[str, ModuleType]) -> dict[int, tuple[Any, ...]]:
    """For each thing that the modules hold: a module's name, and the steps that lead from it to the thing."""
    homes: dict[int, tuple[Any, ...]] = {}
    found: list[tuple[Any, tuple[Any, ...]]] = [(module, (name,)) for name, module in modules.items()]
    for holder, way in found:
        for step, part in _parts(holder):
            if type(part) not in SETTINGS and not isinstance(part, ModuleType) and id(part) not in homes:
                homes[id(part)] = (*way, step)
                found += [(part, homes[id(part)])] * _is_open(part, modules)
    return homes


def _parts(holder: Any) -> Iterator[tuple[Callable[[Any], Any], Any]]:
    if isinstance(holder, dict | list | tuple):
        items = holder.items() if isinstance(holder, dict) else enumerate(holder)
        yield from ((itemgetter(key), value) for key, value in items)
    yield from ((attrgetter(key), value) for key, value in getattr(holder, "__dict__", {}).items() if key[:2] != "__")
    for name in ("__defaults__", "__closure__", "cell_contents", "__self__", "__wrapped__", "args", "keywords"):
        with suppress(AttributeError, ValueError):
            yield attrgetter(name), object.__getattribute__(holder, name)


def _imported(kind: str, module: str, *steps: Callable[[Any], Any]) -> object:
    advice = f"Your {kind} in {module} cannot be copied to a worker, and importing {module} there does not make one."
    try:
        thing = functools.reduce(lambda holder, step: step(holder), steps, importlib.import_module(module))
        if type(thing).__name__ != kind:
            raise LookupError(f"It makes {thing!r:.80}.")
    except (ImportError, AttributeError, LookupError, TypeError) as error:
        raise TypeError(f"{advice} Make it inside the function, or leave out n_jobs and timeout.") from error
    return thing


def _update(thing: object, attributes: dict[str, Any]) -> None:
    vars(thing).update(attributes)


def _remembered(cached: Any) -> list[tuple[tuple[Any, ...], Any]]:
    """What a `functools.cache` holds, which a second call may not repeat. Only the garbage collector can see it."""
    parts, size = gc.get_referents(cached)[1:], cached.cache_info().currsize
    links = 3 * size if cached.cache_info().maxsize else 0  # With a limit, each entry is a key, a value and a type.
    if type(table := parts[links]) is not dict or len(table) != size:
        raise TypeError(f"the cache of {cached!r} cannot be read")
    entries = [*zip(parts[:links:3], parts[1:links:3])] or [*table.items()]
    entries = entries if _travels(entries) else [*filter(_travels, entries)]
    keys = (key if type(key) is tuple else (key,) for key, _ in entries)
    # A bare object divides the named arguments from the others. Its copy would not equal it, so its type stands in.
    keys = (tuple(object if type(each) is object else each for each in key) for key in keys)
    return [(key, value) for key, (_, value) in zip(keys, entries)]


class _Recall:
    """Behind a worker's cache. What it has to work out must be the same in every worker, and so is not noise."""

    __wrapped__: Callable[..., Any]
    entries: list[tuple[tuple[Any, ...], Any]]
    noise: _Noise
    typed: bool

    @functools.cached_property
    def known(self) -> dict[tuple[Any, ...], Any]:
        return dict(self.entries)

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        key = sum(named.items(), (*arguments, object)) if named else arguments
        key += tuple(map(type, (*arguments, *named.values()))) if self.typed else ()
        if key in self.known:  # Once only, so that `cache_clear` works.
            return self.known.pop(key)
        with self.noise.suspended():
            return self.__wrapped__(*arguments, **named)


def _empty_cache(parameters: dict[str, Any]) -> Any:
    """It is filled afterwards, since a function may refer to itself."""
    return functools.lru_cache(**parameters)(_Recall())


def _fill_cache(cached: Any, state: tuple[dict[str, Any], list[Any], _Noise]) -> None:
    recall, (attributes, entries, noise) = cached.__wrapped__, state
    recall.__wrapped__, recall.entries, recall.noise = attributes["__wrapped__"], entries, noise
    recall.typed = cached.cache_parameters()["typed"]
    vars(cached).update(attributes, __wrapped__=recall)  # So that its entries go along if it is sent on.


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
