"""Run the named benchmarks, or all of them, and print Markdown tables."""

import argparse
import importlib
import os
import platform
from pathlib import Path

NAMES = (
    "solver",
    "edits",
    "survey",
    "library",
    "learning",
    "layers",
    "inference",
    "hidden",
    "page",
    "classroom",
    "lesson",
    "homework",
)

parser = argparse.ArgumentParser(prog="benchmark", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
parser.add_argument("--seed", type=int, default=27, help="the solver was tuned on seeds under 10")
parser.add_argument("--quick", action="store_true", help="smaller worlds and a shorter class")
meaning = "for solver and survey: another checkout, whose times are given over ours"
parser.add_argument("--against", type=Path, metavar="PATH", help=meaning)
meaning = 'for survey: only the rows with one of these in their names, such as "export gif"'
parser.add_argument("--rows", nargs="+", default=[], metavar="TEXT", help=meaning)
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"there is no benchmark called {unknown.pop()}")
if arguments.against and not (arguments.against / "gridmdp").is_dir():
    parser.error(f"{arguments.against} is not a checkout of gridmdp")

print(f"Python {platform.python_version()}, {os.cpu_count()} cores, seed {arguments.seed}")
for name in arguments.names or NAMES:
    print(f"\n## {name}")
    options = {"solver": [arguments.against], "survey": [arguments.against, arguments.rows]}
    own = options.get(name, [])
    importlib.import_module(f"benchmarks.{name}").run(arguments.seed, arguments.quick, *own)
