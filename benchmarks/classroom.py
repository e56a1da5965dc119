"""A class on one server, over loopback: 100 visitors edit while others ask for all they can."""

import http.client
import json
import random
import struct
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import NamedTuple

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.sync.client import connect

from benchmarks.timing import heading, ms, row
from benchmarks.worlds import make_world
from tests.browser.driver import Server

VISITORS = 100
ARRIVAL_SECONDS = 10
EDIT_SECONDS = 2
PANEL_PAUSE_SECONDS = 0.2


class Demand(NamedTuple):
    """What each of some visitors asks for, again and again, each time of a new document."""

    visitors: int
    document: str
    question: dict
    patience: float = 120
    """Seconds, after which the visitor hangs up."""


DEMANDS = {
    "No one": Demand(0, "", {}),
    "One lays out diagrams of 30 states × 4 actions × 3 outcomes": Demand(
        1, "dense", {"ask": "scene"}
    ),
    "Six leave 300×300 lakes at γ = 1 after a second": Demand(6, "lake", {"ask": "scene"}, 1),
    "Three export CSV at 300×300": Demand(3, "rocks", {"ask": "export", "name": "csv"}),
    "Three export PNG at 300×300": Demand(3, "rocks", {"ask": "export", "name": "png"}),
    "Six search for tipping points at 300×300": Demand(
        6,
        "rocks",
        {
            "ask": "panel",
            "showing": {"options": {"solve": {"mode": "thresholds"}}, "requested": True},
        },
    ),
}


def run(seed: int, quick: bool) -> None:
    edits = 8 if quick else 25
    heading("Meanwhile", "Median ms", "p95 ms", "Worst ms", "300×300, median ms", "Peak MB")
    with Server() as server:
        wait_until_compiled(server)
        for name, demand in DEMANDS.items():
            _lesson(server, name, [demand], seed, edits)
        _lesson(server, "All of them", list(DEMANDS.values()), seed, edits)


def wait_until_compiled(server: Server) -> None:
    psutil.wait_procs(psutil.Process(server.process.pid).children())
    time.sleep(5)


def _lesson(server: Server, name: str, demands: list[Demand], seed: int, edits: int) -> None:
    process, memory, over = psutil.Process(server.process.pid), [], threading.Event()
    demanding = [demand for demand in demands for _ in range(demand.visitors)]
    with ThreadPoolExecutor(VISITORS + 1 + len(demanding)) as pool:
        hogs = [
            pool.submit(_demand, server.port, demand, random.Random(f"{seed} {name} {n}"), over)
            for n, demand in enumerate(demanding)
        ]
        sides = [300] + [20] * VISITORS
        large, *small = (
            pool.submit(_visit, server.port, side, seed + n, edits, over)
            for n, side in enumerate(sides)
        )
        while not all(visit.done() for visit in small):
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children()]
                memory.append(sum(member.memory_info().rss for member in family) / 1e6)
            time.sleep(0.1)
        over.set()
    for hog in hogs:
        hog.result()
    waits = np.quantile(np.concatenate([visit.result() for visit in small]), [0.5, 0.95, 1])
    row(name, *map(ms, [*waits, np.median(large.result())]), f"{max(memory):,.0f}")


def _document(kind: str, rng: random.Random) -> dict:
    if kind == "rocks":
        return make_world("rocks", 300, 0.99, rng.randrange(2**30)).to_data()
    if kind == "lake":
        rows = ["".join(rng.choices(".H", (9, 1), k=300)) for _ in range(299)]
        rules = {"gamma": 1, "slip": {"left": 1 / 3, "right": 1 / 3}}
        return {"map": [*rows, "S" + "." * 298 + "G"]} | rules
    steps = [
        [state, action, after, 1 / 3, rng.randrange(3)]
        for state in range(30)
        for action in range(4)
        for after in rng.sample(range(30), 3)
    ]
    return {"states": [{}] * 30, "actions": list("abcd"), "transitions": steps}


def _asking(
    connection: http.client.HTTPConnection, question: dict, document: dict
) -> Iterator[tuple[dict, bytes]]:
    """Each answer and its arrays, until the work is done."""
    answer = {"working": 0}
    while "working" in answer:
        connection.request(
            "POST", "/gridmdp/ask", f"{json.dumps(question)}\n{json.dumps(document)}"
        )
        response = connection.getresponse()
        answer = json.loads(response.read(struct.unpack("<Q", response.read(8))[0]))
        assert "error" not in answer, answer
        # Visitors share a GIL, so one who gathered a large export would hold up the others' clocks.
        while "contents" in answer and response.read(2**18):
            pass
        yield answer, response.read()


def _demand(port: int, demand: Demand, rng: random.Random, over: threading.Event) -> None:
    while not over.wait(rng.uniform(0, EDIT_SECONDS)):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=demand.patience)
        with closing(connection), suppress(TimeoutError):
            for _ in _asking(connection, demand.question, _document(demand.document, rng)):
                if over.is_set():
                    return


def _visit(port: int, side: int, seed: int, edits: int, over: threading.Event) -> list[float]:
    """What a tab does: hold a Streamlit session, and ask for a scene and a panel after each edit.

    Any error, or an answer that is not of the latest drawing, stops the benchmark.
    """
    rng, document = random.Random(seed), make_world("rocks", side, 0.99, seed).to_data()
    cells, waits = np.array([list(line) for line in document["map"]]), []
    arrival = rng.uniform(0, ARRIVAL_SECONDS)
    time.sleep(arrival)
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)

    def ask(what: str) -> tuple[dict, bytes]:
        return list(_asking(connection, {"ask": what}, document))[-1]

    with connect(f"ws://127.0.0.1:{port}/_stcore/stream", max_queue=None, proxy=None) as session:
        session.send(BackMsg(rerun_script={}).SerializeToString())
        session.recv(timeout=60)
        time.sleep(ARRIVAL_SECONDS - arrival + rng.uniform(0, EDIT_SECONDS))
        while len(waits) < edits and not over.is_set():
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
