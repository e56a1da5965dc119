import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import gridmdp

JOBS = """
import json, sys, gridmdp
gridmdp.support.kernels.allow_interpreting(float(sys.argv[1]))
lake = gridmdp.compile_world(gridmdp.example("frozen-lake-4x4")).with_gamma(1)
print(json.dumps([
    gridmdp.solve(gridmdp.example("valley")).precise_values.tolist(),
    gridmdp.solve(lake).policy.tolist(),
    gridmdp.simulate(lake, "uniform", episodes=30).steps.tolist(),
    *(gridmdp.learn(gridmdp.example("forest"), name, 20).values.tolist()
      for name in gridmdp.learning.algorithms.ALGORITHMS),
    "numba" in sys.modules,
]))
"""


def test_interpreted_and_compiled_kernels_agree():
    (*interpreted, loaded), (*compiled, compiling) = (
        json.loads(subprocess.check_output([sys.executable, "-c", JOBS, seconds]))
        for seconds in ("inf", "0")
    )
    assert (loaded, compiling) == (False, True)
    for one, other in zip(interpreted, compiled, strict=True):
        np.testing.assert_allclose(one, other, rtol=1e-12)


@pytest.mark.parametrize("home_is_writable", [True, False])
def test_an_install_that_cannot_be_written_still_compiles(tmp_path, home_is_writable):
    """A file in the place of a cache folder stops even root from writing there."""
    package = tmp_path / "gridmdp"
    shutil.copytree(
        Path(gridmdp.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "mdp" / "__pycache__").touch()
    home = tmp_path / "home"
    home.mkdir() if home_is_writable else home.touch()
    code = (
        "import gridmdp; gridmdp.support.kernels.allow_interpreting(0);"
        "print(gridmdp.example('fitness').expected_reward[1, 0], gridmdp.__file__)"
    )
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    out = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
    )
    assert out.split() == ["3.0", str(package / "__init__.py")]
    assert not home_is_writable or list(home.rglob("*.nbi"))


def test_a_change_to_a_helpers_file_alone_reaches_cached_kernels(tmp_path):
    shutil.copytree(
        Path(gridmdp.__file__).parent,
        tmp_path / "gridmdp",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    code = (
        "import gridmdp; mdp = gridmdp.compile_world(gridmdp.loads('S.G'));"
        "gridmdp.support.kernels.allow_interpreting(0);"
        "print(gridmdp.simulate(mdp, 'uniform', 50, max_steps=99).truncated.sum())"
    )

    def truncated():
        return int(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path))

    assert truncated() == 0
    sampling = tmp_path / "gridmdp" / "mdp" / "sampling.py"
    sampling.write_text(sampling.read_text("utf-8").replace("return chosen", "return 0"), "utf-8")
    assert truncated() == 50


def test_a_learners_loop_is_cached_until_its_rule_changes(tmp_path):
    package = tmp_path / "gridmdp"
    shutil.copytree(
        Path(gridmdp.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    code = (
        "import gridmdp; mdp = gridmdp.compile_world(gridmdp.loads('SG'));"
        "gridmdp.support.kernels.allow_interpreting(0);"
        "print(gridmdp.learn(mdp, 'dyna-q', 5, step_size=1).values[0])"
    )

    def learned():
        value = float(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path))
        return value, len(list(package.rglob("loop.*.nbc")))

    assert learned() == learned() == (1, 1)
    rule = package / "learning" / "rules" / "q_learning.py"
    rule.write_text(rule.read_text("utf-8").replace("=step.reward", "=2 * step.reward"), "utf-8")
    assert learned() == (2, 2)


def test_a_kernel_that_another_process_is_compiling_is_waited_for(tmp_path):
    use = "from gridmdp.mdp import table; import numpy as np; from gridmdp.support import kernels;"
    use += (
        "kernels.allow_interpreting(0); {}; table.expected_rewards(np.arange(2), *np.ones((2, 1)))"
    )
    report = "; print(len(kernels._compile(table.expected_rewards.__wrapped__).stats.cache_hits))"
    waiter = use.format("kernels.compiling_elsewhere.set(); print(flush=True)") + report
    how = {"env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", waiter], **how) as waiting:
        try:
            waiting.stdout.readline()
            subprocess.run([sys.executable, "-c", use.format("pass")], **how, check=True)
            assert waiting.communicate(timeout=60)[0].strip() == b"1"
        finally:
            waiting.kill()
