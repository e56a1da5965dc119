"""Exports that hold the canvas itself. Only a host can write one, so it leaves its writer here."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from gridmdp.render.scene import Data
    from gridmdp.views.exports import Order


class Writers(TypedDict, total=False):
    html: Callable[["Order"], str]
    """A lesson, of what is on show."""
    exercise: Callable[["Data"], str]
    """A student's page, from its paper."""


WRITERS: Writers = {}
