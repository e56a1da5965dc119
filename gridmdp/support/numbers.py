"""Numbers as people read them."""

import functools
import math
from decimal import ROUND_HALF_UP, Decimal


def readable(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, a true minus sign, and words for what is not finite."""
    return _readable(float(value), digits)


@functools.lru_cache(4096)  # A lesson or a key writes the same few chances a million times.
def _readable(value: float, digits: int) -> str:
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 1 <= abs(value) < 1e9:
        text = f"{value:.{max(digits + 1 - len(str(int(abs(value)))), 0)}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    else:
        text = f"{value + 0.0:.{digits}g}"
        text = text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return text.replace("-", "−")


def to_decimals(value: float, decimals: int | None, digits: int = 3) -> str:
    """With exactly this many decimals, or `readable` for None. Halves round away from zero."""
    if decimals is None or not abs(value) < 1e9:
        return readable(value, digits)
    rounded = Decimal(float(value)).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    return f"{rounded:zf}".replace("-", "−")


def chance_text(chance: float) -> str:
    """Only what is certain is 1."""
    text = readable(chance)
    return readable(chance, 12) if text == "1" else text


def as_operand(decimals: int | None) -> int | None:
    """Too few decimals in a term would make its sum look wrong."""
    return decimals if decimals is not None and decimals > 1 else None


def percent(share: float) -> str:
    return f"{readable(100 * share, 2)}%"


def at_most(bound: float) -> str:
    """An error bound, rounded up to one digit and never finer than 1e-6."""
    if bound <= 1e-6:
        return "1e−6"
    if not math.isfinite(bound):
        return "∞"
    unit = 10.0 ** math.floor(math.log10(bound))
    return readable(math.ceil(bound / unit) * unit)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
