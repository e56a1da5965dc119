"""A class on one server, over loopback: 100 visitors edit while one solves the largest world."""

import http.client
import json
import random
import struct
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.sync.client import connect

from benchmarks.timing import heading, ms, row
from benchmarks.worlds import make_world
from tests.browser.driver import Server

VISITORS = 100
EDIT_SECONDS = 2
PANEL_PAUSE_SECONDS = 0.2


def run(seed: int, quick: bool) -> None:
    edits = 15 if quick else 150
    with Server() as server, ThreadPoolExecutor(VISITORS + 1) as pool:
        time.sleep(8)
        process, memory = psutil.Process(server.process.pid), []
        sides = [300] + [20] * VISITORS
        visits = [
            pool.submit(_visit, server.port, side, seed + n, edits) for n, side in enumerate(sides)
        ]
        while not all(visit.done() for visit in visits):
            memory.append(process.memory_info().rss / 1e6)
            time.sleep(1)
        large, *small = (visit.result() for visit in visits)
    waits = np.concatenate(small)
    fifths = [f"{np.median(part):.0f}" for part in np.array_split(memory, 5)]
    heading(
        "Edits",
        "Errors or lost edits",
        "Median ms",
        "p95 ms",
        "Worst ms",
        "300×300, median ms",
        "Server MB, by fifth",
    )
    row(
        f"{len(waits):,}",
        0,
        *map(ms, np.quantile(waits, [0.5, 0.95, 1])),
        ms(np.median(large)),
        ", ".join(fifths),
    )


def _visit(port: int, side: int, seed: int, edits: int) -> list[float]:
    """What a tab does: hold a Streamlit session, and ask for a scene and a panel after each edit.

    Any error, or an answer that is not of the latest drawing, stops the benchmark.
    """
    rng, document = random.Random(seed), make_world("rocks", side, 0.99, seed).to_data()
    cells, waits = np.array([list(line) for line in document["map"]]), []
    time.sleep(rng.uniform(0, 5 * EDIT_SECONDS))
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def ask(what: str) -> tuple[dict, bytes]:
        answer = {"working": 0}
        while "working" in answer:
            connection.request(
                "POST", "/gridmdp/ask", f'{{"ask": "{what}"}}\n{json.dumps(document)}'
            )
            body = connection.getresponse().read()
            end = 8 + struct.unpack_from("<Q", body)[0]
            answer = json.loads(body[8:end])
        assert "error" not in answer, answer
        return answer, body[end:]

    with connect(f"ws://127.0.0.1:{port}/_stcore/stream", max_queue=None, proxy=None) as session:
        session.send(BackMsg(rerun_script={}).SerializeToString())
        session.recv(timeout=60)
        for _ in range(edits):
            place = rng.choice(np.flatnonzero(np.isin(cells, (".", "#"))))
            cells.flat[place] = "#" if cells.flat[place] == "." else "."
            document["map"] = ["".join(line) for line in cells.tolist()]
            began = time.perf_counter()
            scene, arrays = ask("scene")
            waits.append(time.perf_counter() - began)
            roles = np.frombuffer(arrays, np.uint8, cells.size, scene["board"]["roles"]["offset"])
            assert np.array_equal(roles == 0, cells.ravel() == "#")
            time.sleep(PANEL_PAUSE_SECONDS)
            ask("panel")
            time.sleep(max(began + EDIT_SECONDS - time.perf_counter(), 0))
    return waits
