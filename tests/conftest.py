import itertools
import os
import textwrap

import pytest

import verify
from verify.instances.evaluate import evaluate

HEADER = "import math\nfrom fractions import Fraction\nimport numpy as np\nfrom verify import *\n"
_numbers = itertools.count()
os.environ["VERIFY_NO_CACHE"] = "1"  # a test must run what it tests; those of the cache turn it on again


@pytest.fixture
def claim_file(tmp_path):
    """Writes a claim file, with the usual imports, in a folder of its own."""

    def write(source):
        path = tmp_path / f"folder{next(_numbers)}" / "example.py"
        path.parent.mkdir()
        path.write_text(HEADER + textwrap.dedent(source), encoding="utf-8")
        return path

    return write


@pytest.fixture
def load_claims(claim_file):
    return lambda source: verify.load(claim_file(source))


@pytest.fixture
def run_body(load_claims):
    """One plain run of a closed claim with this body."""

    def run(body):
        module = load_claims("@claim\ndef closed():\n" + textwrap.indent(textwrap.dedent(body).strip("\n"), "    "))
        return evaluate(module.closed, dict)

    return run


@pytest.fixture
def expect_holding(run_body):
    def expect(body):
        run = run_body(body)
        assert run.outcome == "holds", run.ending

    return expect


@pytest.fixture
def expect_refusal(run_body):
    def expect(body, remedy):
        run = run_body(body)
        assert run.outcome == "error" and remedy in str(run.ending), run.ending

    return expect


@pytest.fixture
def check_claims(claim_file):
    """The results of a claim file, by the names of its functions."""

    def check(source, effort="quick", **options):
        results = verify.check(claim_file(source), effort=effort, **options)
        return {claim.id.partition(".")[2]: claim for claim in results.claims}

    return check


@pytest.fixture
def check_claim(check_claims):
    def check(source, **options):
        (result,) = check_claims(source, **options).values()
        return result

    return check
