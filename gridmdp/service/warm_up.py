"""Getting the kernels compiled without holding up the page.

Compiling holds the GIL for seconds, so a second process fills Numba's disk cache and the server
then only loads it. Until then, small worlds are interpreted. `run.py` runs this module with
--strokes as it installs, so that even the first large world finds its kernels ready.
"""

import io
import math
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gridmdp.examples import example
from gridmdp.grid.generators import random_landscape
from gridmdp.learning.algorithms import ALGORITHMS
from gridmdp.library import hidden, learning, planning, sources
from gridmdp.support import kernels
from gridmdp.views.registry import TABS, view_of
from gridmdp.views.showing import Showing
from gridmdp.views.study import Study


def _for_strokes() -> Iterator[None]:
    """What a stroke needs in each view, beginning with the first, and then in a world of layers."""
    world = random_landscape(8, 8, 0).changed(sensor={"kind": "walls", "error": 0.1})
    study = Study(sources.compile_world(world))
    for name in TABS:
        view_of(study, Showing(view=name)).scene()
        yield
    planning.sweep(study.mdp, 1)
    planning.evaluate(study.mdp.with_gamma(0.9999), "uniform")  # As slow to settle as a large one.
    sources.compile_world(example("key-and-door"))
    yield


def _for_the_rest() -> Iterator[None]:
    for name in ("valley", "frozen-lake-4x4", "cliff"):
        planning.simulate(sources.compile_world(example(name)).with_gamma(1), episodes=1)
    endless = sources.compile_world(example("sutton-barto-5x5"))
    planning.evaluate(endless.with_gamma(1 - 1e-10), "uniform")
    yield
    inference = hidden.infer(example("cs188"), "N")
    _ = inference.smoothed, inference.likeliest
    yield
    for algorithm in ALGORITHMS:
        learning.learn(example("cs188"), algorithm, episodes=1)
        yield
    hidden.solve_hidden(example("tiger"))
    yield


def _by_group(strokes_only: bool = False) -> Iterator[None]:
    """A group at a time, in the order that a visitor is likely to need them."""
    with kernels.compiling():
        yield from _for_strokes()
        yield from () if strokes_only else _for_the_rest()


def use_every_kernel() -> None:
    for _ in _by_group():
        pass


@contextmanager
def in_background() -> Iterator[None]:
    kernels.allow_interpreting(math.inf)
    command, root = [sys.executable, "-m", __name__], Path(__file__).parents[2]
    compiler = subprocess.Popen(
        command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    stopping = threading.Event()
    kernels.compiling_elsewhere.set()

    def load() -> None:
        with compiler, compiler.stdout or io.BytesIO() as finished:
            finished.readline()  # It prints a line as each group reaches the cache.
            kernels.compiling_elsewhere.clear()  # A later group could be a long wait.
            for _ in () if stopping.is_set() else _by_group():
                finished.readline()
                if stopping.is_set():
                    return
        kernels.allow_interpreting(0)

    threading.Thread(target=load, name="warm-up", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        compiler.terminate()


if __name__ == "__main__":
    for group, _ in enumerate(_by_group(strokes_only="--strokes" in sys.argv)):
        print(flush=True)
        if group == 0 and hasattr(os, "nice"):  # Someone may have been waiting for the first.
            os.nice(10)
