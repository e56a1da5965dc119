"""Set up a private environment in .venv, then run the app, the tests or the benchmarks.

python3 run.py [gridmdp's arguments]
python3 run.py test [pytest's arguments]
python3 run.py lint
python3 run.py oldest [pytest's arguments]
python3 run.py benchmark [names]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

# An old Python must get this far, so this file keeps to the syntax of 3.6.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"gridmdp needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
OLDEST = ENVIRONMENT / "oldest"
UNPACKED = ENVIRONMENT / "debian"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
SMOKE_TESTS = ("tests/test_smoke.py", "tests/test_textbooks.py", "tests/browser/test_smoke.py")


def call(*command: str, folder: Path | None = ROOT) -> None:
    status = subprocess.call(command, cwd=folder)
    if status:
        sys.exit(status)


def program(name: str, environment: Path = ENVIRONMENT) -> str:
    return str(environment / ("Scripts" if os.name == "nt" else "bin") / name)


def install(extras: str = "", *more: str, environment: Path = ENVIRONMENT) -> str:
    """Install gridmdp, with more arguments for pip, and return the environment's Python."""
    python = program("python", environment)
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt"))
    digest = hashlib.sha256(recipe + bytes(ROOT) + " ".join(more).encode()).hexdigest()
    stamp = environment / f"installed-{digest[:12]}-{extras}"
    if not stamp.exists():
        place = environment.relative_to(ROOT)
        print(f"Installing into {place}, once. This takes a minute or two.", file=sys.stderr)
        if not shutil.which("pip", path=Path(python).parent):
            venv.create(environment, with_pip=True, symlinks=os.name != "nt")
        project = f".[{extras}]" if extras else "."
        options = "--quiet", "--prefer-binary", "--no-compile"
        call(python, "-m", "pip", "install", *options, "-e", project, *more)
        # Much of pip's bytecode would be for packages' own tests.
        # As with pip, a file that does not compile is no reason to stop.
        unused = r"site-packages..+\Wtests\W"
        subprocess.call([python, "-m", "compileall", "-qq", "-j0", "-x", unused, str(environment)])
        if environment == ENVIRONMENT:
            # Whatever this leaves undone is compiled when it is first needed.
            compiler = [python, "-m", "gridmdp.service.warm_up", "--strokes"]
            subprocess.call(compiler, cwd=ROOT, stdout=subprocess.DEVNULL)
        stamp.touch()
    return python


def floors() -> list[str]:
    """Every requirement that users install, pinned to the lowest version that it admits."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    for extra in ("gymnasium", "notebook"):
        lines += project["optional-dependencies"][extra]
    return [line.replace(">=", "==", 1) for line in lines if line and not line.startswith("#")]


def can_install_debian_packages() -> bool:
    return (
        bool(shutil.which("apt-get"))
        and os.geteuid() == 0
        and "ID=debian" in Path("/etc/os-release").read_text()
    )


def install_browser(python: str) -> None:
    """Use a Chromium on PATH, or else the system's package, or else Playwright's own build."""
    if any(map(shutil.which, BROWSERS)):
        return
    if can_install_debian_packages():
        call("apt-get", "update", "-qq")
        call("apt-get", "install", "-y", "-qq", "chromium")
    else:
        call(python, "-m", "playwright", "install", "chromium")


def find_program(name: str) -> str | None:
    """On PATH, or where `install_proxy` puts it."""
    folders = [*os.get_exec_path(), str(UNPACKED / "usr" / "sbin"), str(UNPACKED / "usr" / "bin")]
    return shutil.which(name, path=os.pathsep.join(folders))


def install_proxy() -> None:
    """Debian's packages are only unpacked, since installing nginx starts a public web server."""
    missing = [name for name in ("nginx", "openssl") if not find_program(name)]
    if missing and can_install_debian_packages():
        call("apt-get", "update", "-qq")
        with tempfile.TemporaryDirectory() as folder:
            call("apt-get", "download", "-qq", *missing, folder=Path(folder))
            for package in Path(folder).glob("*.deb"):
                call("dpkg-deb", "--extract", str(package), str(UNPACKED))


def main(arguments: list[str]) -> None:
    task, rest = (arguments or [""])[0], arguments[1:]
    if task == "test":
        python = install("test")
        install_browser(python)
        install_proxy()
        call(python, "-m", "pytest", *(rest or ["-n", "2", "--dist", "loadfile"]))
    elif task == "oldest":
        wanted = [*floors(), "pytest", "playwright"]
        python = install("", "--only-binary=:all:", *wanted, environment=OLDEST)
        install_browser(python)
        # Two versions of Numba would keep overwriting each other's cache.
        os.environ["NUMBA_CACHE_DIR"] = str(OLDEST / "kernels")
        call(python, "-m", "pytest", *(rest or SMOKE_TESTS))
    elif task == "benchmark":
        python = install("benchmark")
        install_browser(python)
        call(python, "-m", "benchmarks", *rest)
    elif task == "lint":
        python = install("gymnasium,lint")
        call(python, "-m", "ruff", "check")
        call(python, "-m", "ruff", "format", "--check")
        call(python, "-m", "mypy")
        call(program("lint-imports"))
        npm = shutil.which("npm") or sys.exit("Checking the JavaScript needs Node.js.")
        call(npm, "ci", "--silent")
        call(npm, "run", "check")
    else:
        call(install(), "-m", "gridmdp", *arguments, folder=None)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
