"""The route that the canvas asks. Hanging up stops the work."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO

from cachetools import LRUCache
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from gridmdp.service import answers
from gridmdp.service.lanes import in_lane
from gridmdp.service.wire import pack
from gridmdp.support import limits
from gridmdp.support.attention import checkpoint

LARGEST_IN_MEMORY = 8 * limits.MEGABYTE
UPLOAD_SECONDS = 60
MOST_WAITING_BYTES = 3 * limits.MESSAGE_BYTES
# Compressing would take longer than sending does.
HEADERS = {"Content-Encoding": "identity", "Content-Type": "application/octet-stream"}

_waiting_bytes = 0
_unfinished = LRUCache[int, None](1000)
"""Hashes of the messages that needed more than one slice of work."""


async def ask(request: Request) -> Response:
    global _waiting_bytes
    length = int(request.headers.get("content-length", limits.MESSAGE_BYTES))
    if limits.MEGABYTE < length <= limits.MESSAGE_BYTES and _waiting_bytes > MOST_WAITING_BYTES:
        return Response(status_code=503)  # The canvas tries again.
    _waiting_bytes += length
    try:
        limits.require_at_most(length, limits.MESSAGE_BYTES, "bytes in one message")
        return await _unless_hung_up(request, await _read_body(request))
    except (ClientDisconnect, TimeoutError):
        return Response(status_code=408)
    except Exception as error:
        return Response(answers.refusal(error), headers=HEADERS)
    finally:
        _waiting_bytes -= length


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async with asyncio.timeout(UPLOAD_SECONDS):
        async for piece in request.stream():
            body += piece
            limits.require_at_most(len(body), limits.MESSAGE_BYTES, "bytes in one message")
    return bytes(body)


async def _unless_hung_up(request: Request, message: bytes) -> Response:
    size, slow = answers.likely_outcomes(message), hash(message) in _unfinished
    working = asyncio.ensure_future(in_lane(lambda: _respond(message), size, slow))
    hanging_up = asyncio.ensure_future(request.receive())
    await asyncio.wait([working, hanging_up], return_when=asyncio.FIRST_COMPLETED)
    hanging_up.cancel()
    if working.cancel():
        raise ClientDisconnect
    response, finished = working.result()
    if not finished:
        _unfinished[hash(message)] = None
    return response


def _respond(message: bytes) -> tuple[Response, bool]:
    """The response, and whether the work is finished. A large export waits on disk to be sent."""
    answer = answers.answer(message)
    with ExitStack() as closing:
        file = closing.enter_context(SpooledTemporaryFile(LARGEST_IN_MEMORY))
        for piece in pack(answer):
            checkpoint()
            file.write(piece)
        size = file.tell()
        file.seek(0)
        if size <= LARGEST_IN_MEMORY:
            return Response(file.read(), headers=HEADERS), "working" not in answer
        closing.pop_all()
    return StreamingResponse(_pieces(file), headers=HEADERS), True


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        yield from iter(lambda: file.read(limits.MEGABYTE), b"")
