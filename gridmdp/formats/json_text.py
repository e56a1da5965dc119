"""JSON as gridmdp reads and writes it."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from gridmdp.support import limits
from gridmdp.support.errors import InputError, quoted

NEXT_ITEM = ",\n    "


def parse_json(text: str | bytes) -> Any:
    try:
        text = text if isinstance(text, str) else text.decode()
        data = json.loads(text, object_pairs_hook=_without_repeats)
        if re.search(r"\\u[dD][89a-fA-F]", text):
            json.dumps(data, ensure_ascii=False).encode()  # Half a surrogate pair is not text.
        return data
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise InputError(
            f"The JSON is broken at line {error.lineno}, column {error.colno}: {cause}."
        ) from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply; gridmdp's files need 6 levels.") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("The JSON has a number that is too long, or a broken character.") from None


def parse_message(text: bytes) -> Any:
    """JSON from a browser. Parsing holds the GIL, so more than any page could hold is refused."""
    limits.require_at_most(text.count(b"[") + text.count(b"{"), limits.MESSAGE_LISTS, "lists")
    limits.require_at_most(text.count(b","), 8 * limits.MESSAGE_LISTS, "items")
    return parse_json(text)


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def object_text(fields: dict[str, Any]) -> Iterator[str]:
    """A JSON object with a field on each line. A field that is an iterator gives its own text."""
    for number, (name, value) in enumerate(fields.items()):
        yield f"{',' if number else '{'}\n  {compact(name)}: "
        yield from value if isinstance(value, Iterator) else [compact(value)]
    yield "\n}\n"


def lines_text(items: Iterable[str], brackets: str = "[]") -> Iterator[str]:
    """A list or object inside `object_text`, with an item on each line."""
    yield brackets[0]
    for number, item in enumerate(items):
        yield (NEXT_ITEM if number else NEXT_ITEM[1:]) + item
    yield f"\n  {brackets[1]}"


def json_number(value: float) -> float | str:
    """JSON has no infinities, so they are the strings "inf", "-inf" and "undefined"."""
    if math.isfinite(value):
        return value + 0.0
    return "undefined" if math.isnan(value) else "inf" if value > 0 else "-inf"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for name, _ in pairs:
            if name not in fields:
                raise InputError(f"The field {quoted(name)} is given twice; keep one.")
            del fields[name]
    return fields
