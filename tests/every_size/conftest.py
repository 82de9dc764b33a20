import textwrap

import pytest

from verify.instances.cases import cases
from verify.kernel.theorem import check
from verify.language.claims import DECLARED, Claim
from verify.plan.whole_claim import citable
from verify.provers.every_size.attempts import prove
from verify.trace.every_size.agreement import compare_with_runs
from verify.trace.every_size.goals import run_symbolically
from verify.trace.every_size.values import Refused

collect_ignore = ["claims"]  # the plugin would check them as claims
COMPARED_CASES = 3


@pytest.fixture(scope="session")
def theorems_of():
    """The theorem of each claim of a module, or None. No instance is tested first, so false claims reach the search."""

    def prove_all(module, work):
        found = {}
        for claim in (own for own in getattr(module, DECLARED) if isinstance(own, Claim)):
            theorems, found[claim.name] = list(filter(None, found.values())), None
            try:
                symbolic = run_symbolically(claim)
            except Refused:
                continue
            compare_with_runs(claim, symbolic, [case for case, _ in cases(claim, {})[:COMPARED_CASES]])
            outline, _ = citable(symbolic, {theorem.goal for theorem in theorems})
            if proof := prove(outline, work).proof:
                found[claim.name] = check(outline.goal, proof, theorems)
        return found

    return prove_all


@pytest.fixture
def claim_with(load_claims):
    """A claim with this body, about vectors x > 0 and y, and a square matrix A."""

    def load(body, helpers=""):
        domains = "x=lambda n: Vector(Reals(gt=0), n), y=lambda n: Vector(Reals(), n)"
        head = f"@claim\n@forall(n=Sizes(2), {domains}, A=lambda n: Array(Reals(), (n, n)))\ndef c(n, x, y, A):\n"
        return load_claims(f"{textwrap.dedent(helpers)}\n{head}{textwrap.indent(body, '    ')}\n").c

    return load
