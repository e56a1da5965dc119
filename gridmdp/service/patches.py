"""A scene without what its canvas already has. `web/patches.js` puts that back.

Each scene gets a tag that nobody can guess, and the next question names it. Whatever has been
forgotten here is sent whole, so a patch only ever saves bytes.
"""

import secrets
import threading
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache

from gridmdp.render.scene import Data
from gridmdp.service.wire import pack
from gridmdp.support import limits
from gridmdp.views.study import Latest, no_solution
from gridmdp.views.view import View

KEPT_BYTES = 16 * limits.MEGABYTE
LEAST_BYTES = 200


class Sent(NamedTuple):
    """A field of one of a scene's parts, as it went over the wire."""

    form: str
    """An array's type, or else nothing."""
    contents: bytes

    @classmethod
    def of(cls, value: Any) -> "Sent":
        if isinstance(value, np.ndarray):
            return cls(value.dtype.str, value.tobytes())
        return cls("", b"".join(pack(value)))


Fields = dict[tuple[str, str], Sent]


class Kept(NamedTuple):
    fields: Fields = {}
    latest: Latest = no_solution

    def weight(self) -> int:
        return 10 * LEAST_BYTES + sum(len(sent.contents) for sent in self.fields.values())


_scenes = LRUCache[str, Kept](KEPT_BYTES, Kept.weight)
_lock = threading.Lock()


def scene_since(view: View[Any], since: str) -> Data:
    """The solution behind the canvas's last scene is also where this one's begins."""
    with _lock:
        view.study.follow(_scenes.get(since, Kept()).latest)
    return patched(view.scene(), since, view.study.latest)


def patched(scene: Data, since: str, latest: Latest = no_solution) -> Data:
    """Each of its `patches` names a field that is left out, and any numbers to change in it."""
    parts = {part: dict(own) for part, own in scene.items() if isinstance(own, dict)}
    fields = {
        (part, name): sent
        for part, own in parts.items()
        for name, value in own.items()
        if len((sent := Sent.of(value)).contents) >= LEAST_BYTES
    }
    tag, patches = secrets.token_hex(16), []
    with _lock:
        known = _scenes.get(since, Kept()).fields
        if (kept := Kept(fields, latest)).weight() <= KEPT_BYTES:
            _scenes[tag] = kept
    for (part, name), sent in fields.items():
        if (part, name) in known and (changes := _changes(known[part, name], sent)) is not None:
            parts[part][name] = None
            patches.append({"part": part, "name": name} | changes)
    return scene | parts | {"tag": tag, "patches": patches}


def _changes(old: Sent, new: Sent) -> Data | None:
    """None if the whole is shorter. Bits are compared, since nan is not equal to itself."""
    if old == new:
        return {}
    if not new.form or old.form != new.form or len(old.contents) != len(new.contents):
        return None
    numbers = np.frombuffer(new.contents, new.form)
    bits = f"u{numbers.itemsize}"
    places = np.flatnonzero(np.frombuffer(old.contents, bits) != numbers.view(bits))
    if len(places) * (4 + numbers.itemsize) >= numbers.nbytes:
        return None
    return {"places": places.astype(np.int32), "numbers": numbers[places]}
