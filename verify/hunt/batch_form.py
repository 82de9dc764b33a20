"""A case in the form that the batch evaluator runs. Each piece is made on first use, since a proof needs none."""

import random
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from verify.batch import sweeps
from verify.batch.enclosures import Unsupported
from verify.batch.instructions import STATED, SURELY_FALSE
from verify.batch.tape import Program, Tape, checking_tape, is_supported, steering_tape, with_generator
from verify.domains.base import EmptyDomain
from verify.errors import Disagreement
from verify.hunt import identity
from verify.hunt.costs import random_weights
from verify.hunt.projection import ProjectedSpace
from verify.instances.evaluate import evaluate
from verify.instances.space import Space
from verify.kernel.fingerprints import Column
from verify.language.variants import Variant
from verify.terms.term import Term
from verify.trace.tracer import Traced

SAFE_BITS = 390  # a tape may refuse a constant with a longer numerator or denominator
COMPARED_BITS = 6  # of the weights at which a new tape is compared with a plain run


class BatchForm:
    def __init__(self, space: Space, variant: Variant, traced: Traced | None) -> None:
        self.space, self.variant, self.traced = space, variant, traced
        self._steering: dict[str, Tape | None] = {}

    @cached_property
    def program(self) -> Program | None:
        with suppress(Unsupported, EmptyDomain):
            program = with_generator(self.space, self.traced) if self.traced else None
            return self.space.program(program) if program and isinstance(self.space, ProjectedSpace) else program
        return None

    @cached_property
    def _outputs(self) -> tuple[tuple[Column, ...], tuple[Term, ...]]:
        assert self.traced is not None
        return identity.traced_columns(self.traced)

    @property
    def columns(self) -> tuple[Column, ...]:
        """What the tape's outputs stand for."""
        return self._outputs[0]

    @cached_property
    def tape(self) -> Tape | None:
        if self.program is None:
            return None
        try:
            tape = checking_tape(self.program, sweeps.bounded(self.space.knobs), self._outputs[1])
        except Unsupported:
            return None
        self._compare_with_a_run(tape)
        return tape

    def steering(self, part: str) -> Tape | None:
        """The tape by which a search steers, for a part that has an inequality."""
        if part not in self._steering:
            try:
                tape = steering_tape(self.program, self.space.knobs, part) if self.program else None
            except Unsupported:
                tape = None
            self._steering[part] = tape
        return self._steering[part]

    def exists(self) -> bool:
        """Whether there is a tape, without making it if that can be helped."""
        if self.traced is None or not all(map(is_supported, self.traced.goal.terms)):
            return False
        if self.space.regular and not any(map(_is_extreme, self.traced.builder.order)):
            return True
        return self.tape is not None

    def _compare_with_a_run(self, tape: Tape) -> None:
        weights = random_weights(self.space.knobs, random.Random(1), COMPARED_BITS)
        if not self.space.regular or any(float(weight) != weight for weight in weights):
            return
        ok = sweeps.run_given(tape, np.array(weights, dtype=np.float64).reshape(-1, 1))[0]
        said = _lane_outcome(ok, tape.row(STATED)[0, 0])
        # Where the equations have no solution, a tape skips the instance and a plain run takes it as it was drawn.
        if said and not (said == "skipped" and isinstance(self.space, ProjectedSpace)):
            hintless = replace(self.variant, hintless=True)  # a tape tests only some hints
            outcome = evaluate(self.space.claim, partial(self.space.build, weights), hintless).outcome
            if outcome not in (said, "tie"):
                raise Disagreement(f"the batch evaluator found an instance {said} that a plain run found {outcome}")


def _is_extreme(term: Term) -> bool:
    return term.operation == "const" and max(map(int.bit_length, term.value)) > SAFE_BITS


def _lane_outcome(ok: float, stated: float) -> str | None:
    """None where the tape leaves the instance to a plain run."""
    if ok == SURELY_FALSE:
        return "refuted"
    if ok <= 0 or not stated:
        return None
    return "holds" if stated > 0 else "skipped"
