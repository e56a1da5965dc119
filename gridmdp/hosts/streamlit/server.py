"""The routes that the canvas uses, beside Streamlit's own."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from gridmdp.examples.lessons import Lesson
from gridmdp.grid.world import World
from gridmdp.hosts.streamlit.asking import ask
from gridmdp.hosts.streamlit.guard import STREAMLIT_FLAGS, Flags, OwnPagesOnly
from gridmdp.mdp.model import MDP
from gridmdp.service import warm_up
from gridmdp.service.setup import CONSTANTS, constants_module, setup

PACKAGE = Path(__file__).parents[2]
# Served under their paths in the package, so that imports between them are as on disk.
SERVED = (PACKAGE / "web", Path(__file__).parent / "web")
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
FRESH = {"Cache-Control": "no-cache"}


def server_parts(
    opening: World | MDP | None = None, lesson: Lesson | None = None, flags: Flags = STREAMLIT_FLAGS
) -> dict[str, Any]:
    """The keyword arguments of `st.App`. `opening` is what a new tab shows."""
    constants = setup(opening, lesson)
    # Only these exact files are served, so no request can name a path.
    files = {
        path.relative_to(PACKAGE).as_posix(): path
        for folder in SERVED
        for path in folder.rglob("*")
        if path.suffix in MEDIA_TYPES
    }

    async def send_file(request: Request) -> Response:
        name = request.path_params["name"]
        if name == "setup.json":
            return JSONResponse(constants, headers=FRESH)
        if name == CONSTANTS:
            return Response(constants_module(), media_type=MEDIA_TYPES[".js"], headers=FRESH)
        if name not in files:
            return Response(status_code=404)
        path = files[name]
        response = FileResponse(
            path, media_type=MEDIA_TYPES[path.suffix], headers=FRESH, stat_result=path.stat()
        )
        # A proxy that compresses the file puts W/ before its tag.
        unchanged = response.headers["etag"] in request.headers.get("if-none-match", "")
        return Response(status_code=304) if unchanged else response

    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return {
        "routes": [
            Route(f"{base}/gridmdp/ask", ask, methods=["POST"]),
            Route(f"{base}/gridmdp/{{name:path}}", send_file),
        ],
        "middleware": [Middleware(OwnPagesOnly, flags, f"{base}/_stcore/health")],
        "lifespan": _lifespan,
    }


@asynccontextmanager
async def _lifespan(_: object) -> AsyncIterator[None]:
    gc.freeze()  # Imported modules never become garbage, and scanning them would pause edits.
    sys.setswitchinterval(0.0002)  # Every kernel that returns has to win the GIL back.
    with warm_up.in_background():
        yield
