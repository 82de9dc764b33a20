"""Each process here compiles, or loads, a small kernel that takes a constant from another file."""

import os
import sys

import pytest

from tests.fixtures.driving import process, write

KERNEL = """
from verify.batch.compiling import kernel
from toy.middle import FACTOR

@kernel("float64(float64)")
def scaled(x):
    return FACTOR * x
"""
SHOW = "from toy.scaling import scaled; print(scaled(1.0), 'loaded' if scaled.stats.cache_hits else 'compiled')"


@pytest.fixture
def run(tmp_path):
    for name, text in {
        "scaling": KERNEL,
        "middle": "from toy.constants import FACTOR",
        "constants": "FACTOR = 2",
    }.items():
        write(tmp_path / "toy" / f"{name}.py", text, "")

    def run(first="", **variables):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables
        ran = process(sys.executable, "-B", "-c", first + SHOW, cwd=tmp_path, env=environment)
        assert ran.status == 0, ran.err
        return ran.out.strip()

    return run


def test_a_kernel_is_compiled_again_once_a_file_that_it_draws_on_changes(run, tmp_path):
    assert [run(), run()] == ["2.0 compiled", "2.0 loaded"]
    write(tmp_path / "toy" / "constants.py", "FACTOR = 3", "")
    assert run() == "3.0 compiled"


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_truncated_cache_is_replaced(run, tmp_path, suffix):
    run()
    (file,) = (tmp_path / "cache").rglob(f"*.{suffix}")
    os.truncate(file, file.stat().st_size // 2)
    assert [run(), run()] == ["2.0 compiled", "2.0 loaded"]


def test_a_kernel_runs_where_nothing_can_be_written(run, tmp_path):
    """A file stands where each folder would be, since root may write in a folder that is read-only."""
    blocked = write(tmp_path / "toy" / "__pycache__", "")
    installed = f"import verify.batch.compiling as c; c.__file__ = {str(blocked.with_name('compiling.py'))!r}; "
    places = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(blocked))
    assert run(installed, **places) == "2.0 compiled"
