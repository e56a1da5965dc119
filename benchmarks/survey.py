"""Every command and export, from start to exit, at the usual size and at ten times that."""

import json
import math
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.survey_files import FILES
from benchmarks.timing import heading, row, seconds

ROOT = Path(__file__).parents[1]
PATIENCE_SECONDS = 150
BAD_INPUT = 2
# What the command line lacks is run by these, as `python -c`.
PROGRAMS = {
    "page": """
import json, sys
from gridmdp.service.answers import answer
message = f"{sys.argv[2]}\\n{open(sys.argv[1]).read()}".encode()
while "working" in (reply := answer(message)):
    pass
assert sum(map(len, reply["contents"] if "contents" in reply else reply["link"]))
""",
    "serve": """
import http.client, re, subprocess, sys
line = [sys.executable, "-u", "-m", "gridmdp", sys.argv[1], "--no-browser", "--port", "0"]
with subprocess.Popen(line, stdout=subprocess.PIPE) as server:
    try:
        port = int(re.search(rb"localhost:(\\d+)", server.stdout.readline())[1])
        (connection := http.client.HTTPConnection("127.0.0.1", port)).request("GET", "/")
        assert connection.getresponse().read()
    finally:
        server.terminate()
""",
}


class Task(NamedTuple):
    """In `command`, a name in `FILES` is that file at the size, and OUT is a file to write."""

    command: str
    usual: int
    unit: str = "²"
    large: int = 0
    """If a limit forbids ten times the usual size."""
    quick: int = 0
    """If it should not be three times."""
    status: int = 0

    def sizes(self, quick: bool) -> tuple[int, int]:
        large = self.large or 10 * self.usual
        return self.usual, (self.quick or min(3 * self.usual, large)) if quick else large


def _page(name: str, file: str, usual: int, view: str, ask: str = "export", **own: object) -> Task:
    showing = {"view": view, "options": {view: own}} | ({"requested": True} if own else {})
    question = json.dumps({"ask": ask, "name": name, "showing": showing})
    return Task(f"page {file} {shlex.quote(question)}", usual)


def _opening(file: str, usual: int, unit: str = "²") -> Task:
    return Task(f"predict {file} --policy uniform --steps 0", usual, unit)


def _export(to: str, usual: int, **others: int) -> Task:
    return Task(f"export world.json --to {to} -o OUT", usual, **others)


STATES, INFER = " states", "infer hidden.json --anywhere --evidence evidence.txt"
RUNS = {"a": {"algorithm": "sarsa"}, "b": {"algorithm": "q-learning"}}
TASKS = {
    "app": Task("serve world.json", 30),
    "solve": Task("solve world.json", 100),
    "solve json": Task("solve world.json --json", 100),
    "solve sweeps": Task("solve world.json --sweeps 100", 100),
    "solve uniform": Task("solve world.json --policy uniform", 100),
    "solve chain": Task("solve chain.json", 2000, STATES, quick=20_000),
    "solve three actions": Task("solve choices.json", 2000, STATES, quick=20_000),
    "solve lake 0.999": Task("solve lake.txt --gamma 0.999", 300, large=1000, quick=300),
    "solve lake 1": Task("solve lake.txt --gamma 1", 300, large=1000, quick=300),
    "simulate": Task("simulate world.json", 100),
    "predict": Task("predict world.json --steps 100 --json", 100),
    "thresholds": Task("thresholds world.json --vary gamma --from 0.9 --to 0.99", 5),
    "learn": Task("learn world.json --episodes 1000 --json", 100),
    "learn listed": Task("learn example:cs188 --from steps.csv", 20_000, " steps"),
    "learn key": Task("learn example:cs188 --from steps.csv --key OUT", 200, " steps"),
    "compare": Task("compare world.json --run sarsa --run q-learning", 5),
    "infer": Task(INFER, 20),
    "infer json": Task(f"{INFER} --json", 20),
    "infer csv": Task(f"{INFER} -o OUT", 20),
    "plan for 1 s": Task("solve hidden.json --hidden --seconds 1", 5),
    "simulate hidden": Task("simulate hidden.json --hidden --agent qmdp --episodes 100", 5),
    "fit": Task("fit words.txt -o OUT", 20_000, " words"),
    "assign": Task("assign exercise.json -o OUT", 72, " variants"),
    "mark": Task("mark class-exercise.json answers.zip -o OUT", 30, " students"),
    **{f"export {to}": _export(to, 100) for to in ("mdp", "world", "csv", "npz")},
    **{f"export {to}": _export(to, 100) for to in ("values", "q", "policy")},
    **{f"export {to}": _export(to, 30) for to in ("svg", "png")},
    **{f"export {to}": _export(to, 5) for to in ("tikz", "key")},
    "export gif": _export("gif", 10),
    "export lesson": _export("html", 4),
    **{
        f"page gif {view}": _page("gif", "world.json", 10, view)
        for view in ("simulate", "predict", "learn")
    },
    "page gif belief": _page("gif", "hidden.json", 10, "belief"),
    "page beliefs": _page("table", "hidden.json", 20, "belief"),
    **{
        f"page curves {to}": _page(f"curves-{to}", "world.json", 5, "learn", runs=RUNS)
        for to in ("csv", "svg", "png", "tikz")
    },
    "page link": _page("http://localhost/", "world.json", 30, "solve", ask="share"),
    "open world": _opening("world.json", 100),
    "open map": _opening("lake.txt", 100),
    "open mdp": _opening("exported.json", 30),
    "open npz": _opening("exported.npz", 100),
    "open csv": _opening("exported.csv", 15),
    "open matrix": _opening("matrix.csv", 100, STATES),
    "open cassandra": _opening("cassandra.mdp", 2000, STATES),
    **{
        f"refuse {to}": _export(to, 1000, large=1000, status=BAD_INPUT)
        for to in ("png", "gif", "key", "html")
    },
}


def run(seed: int, quick: bool, against: Path | None = None, rows: Sequence[str] = ()) -> None:
    """Only the tasks whose names hold one of the `rows` are run, if any are given."""
    columns = ["Seconds", *["Against"] * bool(against)]
    heading("Whole command", "Usual", *columns, "Large", *columns)
    with TemporaryDirectory() as folder:
        for name, task in TASKS.items():
            if rows and not any(wanted in name for wanted in rows):
                continue
            cells = []
            for size in dict.fromkeys(task.sizes(quick)):
                line = _command_line(task, size, seed, Path(folder))
                ours = _timed(line, ROOT, task.status)
                cells += [f"{size:,}{task.unit}", _in_seconds(ours)]
                cells += [_ratio(_timed(line, against, task.status), ours)] if against else []
            row(name, *cells, *[""] * (2 + 2 * len(columns) - len(cells)))


def _command_line(task: Task, size: int, seed: int, folder: Path) -> list[str]:
    def spelt_out(word: str) -> str:
        if word not in FILES:
            return str(folder / "out") if word == "OUT" else word
        if not (path := folder / f"{size}-{word}").exists():
            contents = FILES[word](size, seed)
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return str(path)

    first, *others = map(spelt_out, shlex.split(task.command))
    program = ["-c", PROGRAMS[first]] if first in PROGRAMS else ["-m", "gridmdp", first]
    return [sys.executable, *program, *others]


def _timed(line: list[str], checkout: Path, status: int) -> float:
    """NaN if it fails, as a command that the checkout lacks does, and ∞ if it takes too long."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUNBUFFERED": ""}
    cache = Path(environment.get("NUMBA_CACHE_DIR", checkout / "gridmdp"))

    def command() -> None:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        done = subprocess.run(
            line, cwd=checkout, env=environment, timeout=PATIENCE_SECONDS, **quiet
        )
        if done.returncode != status:
            raise ChildProcessError(done.stderr)

    try:
        kernels, duration = set(cache.rglob("*.nbc")), seconds(command)
        # Compiling happens once in the life of an install, so such a run does not count.
        return duration if kernels == set(cache.rglob("*.nbc")) else seconds(command)
    except subprocess.TimeoutExpired:
        return math.inf
    except ChildProcessError as failure:
        if checkout == ROOT:
            print(failure, file=sys.stderr)
        return math.nan


def _in_seconds(duration: float) -> str:
    if math.isnan(duration):
        return "failed"
    return f"over {PATIENCE_SECONDS}" if math.isinf(duration) else f"{duration:.1f}"


def _ratio(theirs: float, ours: float) -> str:
    if math.isnan(theirs) or not math.isfinite(ours):
        return "–"
    return f"{'over ' * math.isinf(theirs)}{min(theirs, PATIENCE_SECONDS) / ours:.1f}×"
