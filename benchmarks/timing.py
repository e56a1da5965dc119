"""Timing and printing."""

import time
from collections.abc import Callable


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def fastest(action: Callable[[], object], times: int = 3) -> float:
    return min(seconds(action) for _ in range(times))


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def ms(duration: float) -> str:
    return f"{1000 * duration:,.{0 if duration > 0.02 else 1}f}"
