"""Streamlit controls that show a part of the browser's document, and edit it.

When that part changes elsewhere, its control is replaced by a new one. Setting the old one's value
would race with the browser, which could send the earlier value back as if someone had typed it.
"""

import math
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from gridmdp.ui import bridge


@dataclass
class Mirror:
    first: Any
    shown: Any
    key: str


def mirrored(
    name: str, value: Any, send: Callable[[], None], first_as: str = "value"
) -> dict[str, Any]:
    """A control's keyword arguments. `first_as` is what that control calls its first value."""
    mirrors: dict[str, Mirror] = st.session_state.setdefault("mirrors", {})
    # While an edit is on its way, the document is older than what the control shows.
    if name not in mirrors or not (bridge.pending() or _same(mirrors[name].shown, value)):
        mirrors[name] = Mirror(value, value, f"{name}_{uuid.uuid4().hex}")
    mirror = mirrors[name]

    def on_change() -> None:
        # Streamlit also calls this for a control whose first run was cut short.
        entered = st.session_state[mirror.key]
        if mirror is mirrors[name] and not _same(mirror.shown, entered):
            mirror.shown = _tidy(entered)
            send()

    return {first_as: mirror.first, "key": mirror.key, "on_change": on_change}


def value_of(name: str) -> Any:
    return st.session_state["mirrors"][name].shown


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, float):
        return math.isclose(one, other, rel_tol=1e-12)
    return set(one) == set(other) if isinstance(one, list) else one == other


def _tidy(value: Any) -> Any:
    """Without the rounding that a control's + and − buttons leave behind."""
    close = isinstance(value, float) and abs(round(value, 6) - value) < 1e-15
    return round(value, 6) + 0.0 if close else value
