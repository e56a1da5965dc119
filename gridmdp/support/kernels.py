"""Kernels: loops that are written once in Python, and compiled by Numba when that pays.

Importing Numba takes longer than solving a textbook world without it, and a first compilation
takes seconds. So small jobs are interpreted until they have cost as much as loading Numba would.
"""

import functools
import hashlib
import inspect
import math
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np

from gridmdp.support.attention import checkpoint
from gridmdp.support.work import BATCH_SECONDS

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

LARGEST_INTERPRETED_ARRAY = 12_000
MOST_INTERPRETED_SECONDS = 3.0  # For any one kernel, which is about what compiling it takes.
MOST_WAITING_SECONDS = 30

_interpreter_seconds_left = 0.3
_unregistered_helpers: list[Callable[..., Any]] = []
_registering = threading.Lock()
_this_thread = threading.local()
compiling_elsewhere = threading.Event()
"""Set while another process fills the cache, since compiling here too would gain nothing."""


def helper(function: Callable[..., Result]) -> Callable[..., Result]:
    """Mark a function that kernels call. It takes integers of any width."""
    _unregistered_helpers.append(function)
    return function


def kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a loop over arrays. Compiled, it is cached on disk and releases the GIL.

    It may be a closure over helpers and constants, which are then compiled into it.
    """
    compiled: Callable[..., Result] | None = None
    seconds_left = MOST_INTERPRETED_SECONDS

    @functools.wraps(function)
    def run(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        nonlocal compiled, seconds_left
        if compiled is not None:
            return compiled(*arguments, **keywords)
        if seconds_left > 0 and _worth_interpreting(arguments):
            began = time.perf_counter()
            with _interpreting():
                result = function(*arguments, **keywords)
            seconds_left -= time.perf_counter() - began
            return result
        began = time.perf_counter()
        dispatcher = _compile(function)
        while compiling_elsewhere.is_set() and _is_due_in_cache(dispatcher):
            if time.perf_counter() - began > MOST_WAITING_SECONDS:
                break
            checkpoint()
            time.sleep(0.02)
        result = dispatcher(*arguments, **keywords)
        _this_thread.compiled_for = seconds_compiling() + time.perf_counter() - began
        compiled = dispatcher
        return result

    return run


def seconds_compiling() -> float:
    """How long this thread has spent on kernels' first compiled calls."""
    return getattr(_this_thread, "compiled_for", 0.0)


def allow_interpreting(seconds: float) -> None:
    """Set how long small jobs may run uncompiled. Zero compiles everything from now on."""
    global _interpreter_seconds_left
    _interpreter_seconds_left = seconds


@contextmanager
def compiling() -> Iterator[None]:
    """Compile every kernel that this thread calls, while other threads carry on as before."""
    _this_thread.compiles = True
    try:
        yield
    finally:
        _this_thread.compiles = False


@helper
def unsigned(index: Any) -> Any:
    """An index that Numba need not check for being negative. Add only others like it to it."""
    return np.uint64(index)


@helper
def signed(index: Any) -> Any:
    """An index that is safe to mix with Python's integers, where a uint32 might become a float."""
    return np.int64(index)


class Pace:
    """The sizes of pieces of work, which grow for as long as each is brief."""

    def __init__(self, first: int = 1, most: float = math.inf) -> None:
        self._size, self._most, self._began = first, most, -math.inf

    def next(self) -> int:
        checkpoint()
        quick = time.perf_counter() - self._began < BATCH_SECONDS
        self._size *= 4 if quick and self._size * 4 <= self._most else 1
        self._began = time.perf_counter()
        return self._size


def batches(total: int, most: float = math.inf) -> Iterator[tuple[int, int]]:
    """Cut range(total) into brief pieces, so that long work can report progress and stop."""
    first, pace = 0, Pace(most=most)
    while first < total:
        last = min(first + pace.next(), total)
        yield first, last
        first = last


def _worth_interpreting(arguments: tuple[Any, ...]) -> bool:
    if _interpreter_seconds_left <= 0 or getattr(_this_thread, "compiles", False):
        return False
    return _largest_array(arguments) <= LARGEST_INTERPRETED_ARRAY


def _largest_array(value: object) -> int:
    if isinstance(value, tuple):
        return max(map(_largest_array, value), default=0)
    return value.size if isinstance(value, np.ndarray) else 0


@contextmanager
def _interpreting() -> Iterator[None]:
    global _interpreter_seconds_left
    began = time.perf_counter()
    with np.errstate(all="ignore"):
        yield
    _interpreter_seconds_left -= time.perf_counter() - began


@functools.cache
def _compile(function: Callable[..., Result]) -> Callable[..., Result]:
    import numba
    from numba.extending import register_jitable

    with _registering:
        while _unregistered_helpers:
            # Helpers allocate nothing, so they need not count references to their arrays.
            register = register_jitable(error_model="numpy", forceinline=True, _nrt=False)
            register(_unregistered_helpers.pop())
    compiler = functools.partial(numba.njit, function, nogil=True, error_model="numpy")
    parts = [function, *(cell.cell_contents for cell in function.__closure__ or ())]
    if any(callable(part) and not part.__module__.startswith("gridmdp.") for part in parts):
        return compiler()  # Nothing would tell us when other people's code has changed.
    # Numba names a cache file after its function, and would notice a change to that file alone.
    names = [(p.__name__, _fingerprint(p.__module__)) if callable(p) else p for p in parts]
    function.__qualname__ = f"{function.__name__}_{_digest(repr(names))}"
    try:
        return compiler(cache=True)
    except RuntimeError:  # Neither the install nor the user's cache folder can be written.
        return compiler()


def _is_due_in_cache(dispatcher: Any) -> bool:
    folder, name = dispatcher.stats.cache_path, dispatcher.py_func.__qualname__
    return bool(folder) and not any(Path(folder).glob(f"*.{name}-*.nbc"))


@functools.cache
def _fingerprint(module: str) -> str:
    """A hash of a module's source, and of every module of ours that it imports, however deep."""
    source = inspect.getsource(sys.modules[module])
    for package, names in re.findall(r"^from (gridmdp\S*) import (\([^)]*|.*)", source, re.M):
        imported = [f"{package}.{name}" for name in re.findall(r"\w+", names)]
        modules = [name for name in imported if name in sys.modules] or [package]
        source += "".join(map(_fingerprint, modules))
    return _digest(source)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
