import pytest

import verify
from tests.fixtures.driving import COMMAND, command, process, write

CLAIMS = """
import itertools

@claim
@forall(x=Integers(0, 10))
def hangs(x):
    while x == 7: pass
    return x != 2

@claim(uses=hangs)
@forall(x=Integers(0, 10))
def rests(x):
    return x < 11

@claim
@forall(x=Integers(0, 10))
def compiled(x):
    return trusted(lambda: 1 in itertools.repeat(0))()
"""


@pytest.fixture
def file(tmp_path):
    return write(tmp_path / "endless.py", CLAIMS)


@pytest.mark.parametrize(
    "request_",
    ["hangs --at x=7", "hangs --at x=1 --sweep x", "rests --at x=7 --walk", "hangs --at x=2 --counterexamples 3"],
)
def test_the_timeout_ends_each_kind_of_request(file, request_):
    identity, *options = request_.split()
    ran = command("explore", identity, file, *options, "--timeout", "1")
    assert ran.status == 2 and "The timeout of 1 s ended it" in ran.err


def test_a_view_can_be_used_after_a_timeout(file):
    view = verify.explore("hangs", file, timeout=1)
    with pytest.raises(verify.UsageError, match="timeout"):
        view.at(x=7)
    assert view.at(x=2).outcome == "refuted"


def test_the_command_ends_even_inside_compiled_code(file):
    ran = process(*COMMAND, "explore", "compiled", file, "--at", "x=1", "--timeout", "0.5")
    assert ran.status == 1 and "Timeout" in ran.err and "endless.py" in ran.err
