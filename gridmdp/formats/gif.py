"""An animation of drawings, with one palette for all its frames so that nothing flickers."""

import io
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gridmdp.formats.drawing import Drawing
from gridmdp.formats.sprites import pictures_of
from gridmdp.support.attention import checkpoint

MILLISECONDS = 350
UNCHANGED = 255
"""The transparent entry of the palette, which leaves this many for colours."""
SAMPLED_PIXELS = 1_000_000
Colours = NDArray[np.uint32]


def write_gif(drawings: list[Drawing]) -> bytes:
    frames = [_colours_of(picture) for picture in pictures_of(drawings)]
    palette = _palette(frames)
    images = _indexed(frames, palette)
    durations = [MILLISECONDS] * (len(frames) - 1) + [6 * MILLISECONDS]
    file = io.BytesIO()
    next(images).save(
        file,
        "GIF",
        save_all=True,
        append_images=images,
        duration=durations,
        loop=0,
        transparency=UNCHANGED,
    )
    return file.getvalue()


def _colours_of(picture: Image.Image) -> Colours:
    """Red is the lowest byte."""
    padded = np.frombuffer(picture.tobytes("raw", "RGBX"), "<u4")
    return (padded & 0xFFFFFF).reshape(picture.height, picture.width)


def _channels(colours: Colours) -> NDArray[np.float32]:
    return (colours >> np.array([[0], [8], [16]]) & 255).astype(np.float32)


def _palette(frames: list[Colours]) -> Colours:
    """Each colour in turn is the one most missed, for its area and its distance from those chosen.

    Pillow's median cut would take longer than all the rest, and blend a small agent away.
    """
    rng, share = np.random.default_rng(0), SAMPLED_PIXELS // len(frames)
    sample = [frame.take(np.sort(rng.integers(frame.size, size=share))) for frame in frames]
    colours, counts = np.unique(sample, return_counts=True)
    channels, weights = _channels(colours), np.sqrt(counts, dtype=np.float32)
    chosen: list[np.intp] = []
    distances = np.full(len(colours), 3 * 255**2, np.float32)
    while len(chosen) < UNCHANGED and distances.any():
        checkpoint()
        chosen.append(missed := (weights * distances).argmax())
        distances = np.minimum(distances, np.square(channels - channels[:, [missed]]).sum(axis=0))
    return colours[chosen]


def _indexed(frames: list[Colours], palette: Colours) -> Iterator[Image.Image]:
    """Pillow would match colours to only six bits, and so turn white to grey."""
    channels, entries = _channels(palette), np.full(2**24, UNCHANGED, np.uint8)
    colours = channels.T.astype(np.uint8).tobytes().ljust(3 * 256, b"\0")
    for frame in frames:
        checkpoint()
        indices = entries.take(frame)
        if len(new := np.unique(frame[indices == UNCHANGED])):
            distances = np.square(channels).sum(axis=0) - 2 * _channels(new).T @ channels
            entries[new] = distances.argmin(axis=1)
            indices = entries.take(frame)
        image = Image.fromarray(indices)
        image.putpalette(colours)
        yield image
