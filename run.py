"""Set up a private environment in .venv, then run the app, the tests or the benchmarks.

python3 run.py [gridmdp's arguments]
python3 run.py test [pytest's arguments]
python3 run.py lint
python3 run.py benchmark [names]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def call(*command: str, folder: Path | None = ROOT) -> None:
    if status := subprocess.call(command, cwd=folder):
        sys.exit(status)


def install(extras: str = "") -> None:
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt"))
    stamp = (
        ENVIRONMENT / f"installed-{hashlib.sha256(recipe + bytes(ROOT)).hexdigest()[:12]}-{extras}"
    )
    if stamp.exists():
        return
    print("Installing into .venv. This happens once, and takes a minute or two.", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    call(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extras}]" if extras else ".")
    stamp.touch()


def install_browser() -> None:
    """Use a Chromium on PATH, or else the system's package, or else Playwright's own build."""
    if any(map(shutil.which, BROWSERS)):
        return
    if (
        shutil.which("apt-get")
        and os.geteuid() == 0
        and "ID=debian" in Path("/etc/os-release").read_text()
    ):
        call("apt-get", "update", "-qq")
        call("apt-get", "install", "-y", "-qq", "chromium")
    else:
        call(PYTHON, "-m", "playwright", "install", "chromium")


def main(arguments: list[str]) -> None:
    task, rest = (arguments or [""])[0], arguments[1:]
    if task == "test":
        install("test")
        install_browser()
        call(PYTHON, "-m", "pytest", *(rest or ["-n", "2", "--dist", "loadfile"]))
    elif task == "benchmark":
        install("benchmark")
        install_browser()
        call(PYTHON, "-m", "benchmarks", *rest)
    elif task == "lint":
        install("gymnasium,lint")
        call(PYTHON, "-m", "ruff", "check")
        call(PYTHON, "-m", "ruff", "format", "--check")
        call(PYTHON, "-m", "mypy")
        call(str(PROGRAMS / "lint-imports"))
        npm = shutil.which("npm") or sys.exit("Checking the JavaScript needs Node.js.")
        call(npm, "ci", "--silent")
        call(npm, "run", "check")
    else:
        install()
        call(PYTHON, "-m", "gridmdp", *arguments, folder=None)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything is installed
        sys.exit("gridmdp needs Python 3.11 or later.")
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
