"""The moves that turn hypotheses into boxes."""

from contextlib import suppress
from typing import Any

from verify.kernel.analysis.calculus import build, variables_of
from verify.kernel.analysis.forms import pieces
from verify.kernel.analysis.problems import Problem, Range, is_below, value_of
from verify.kernel.analysis.ratios import ratio
from verify.kernel.proofs import Rejected
from verify.provers.analysis import shapes
from verify.provers.analysis.samples import Samples
from verify.provers.analysis.search import Bisect, Delegate, Move, Moves, Search
from verify.terms.term import PI, ZERO, Term, constant, is_algebraic, subterms

FEW_CELLS, SOME_CELLS, MANY_CELLS = 30, 300, 1500
CHOICES = 2  # of a variable to remove or to change
NEGLIGIBLE = 2.0**-150  # a value at a landmark that is taken for zero
LANDMARKS = [constant(k) for k in (0, 1, -1)] + [PI, PI / 2, -PI, -PI / 2]


def is_inside(point: Term, ends: Range) -> bool:
    above, below = ends.low is None or is_below(ends.low, point), ends.high is None or is_below(point, ends.high)
    return value_of(point).is_bounded() and above and below


def closed_ends(p: Problem) -> list[tuple[Term, Term]]:
    ends = [(x, r.low) for x, r in p.ranges if not r.low_open] + [(x, r.high) for x, r in p.ranges if not r.high_open]
    return [(x, end) for x, end in ends if end is not None]


def tidy(search: Search, p: Problem, point: Term) -> Term:
    forms = search.forms(p)
    return forms.term(forms.of(point))


def with_hypotheses(search: Search, p: Problem, depth: int) -> Moves:
    samples = search.samples(p)
    for hypothesis in p.hypotheses:
        if hypothesis.operation != "eq":
            if True not in samples.of(hypothesis) and len(variables_of(hypothesis)) < 2:
                yield Move("refute", (hypothesis,))
            yield from _at_zeros(search, p, hypothesis)
    binding = [hypothesis for hypothesis in p.hypotheses if _binds(search, p, hypothesis)]
    if len(binding) < len(p.hypotheses):
        yield Move("relax", tuple(binding))
    else:
        yield Move("relax")
        yield from _with_binding_hypotheses(search, p, depth)
    for hypothesis in p.hypotheses:
        if hypothesis.operation == "or":
            yield Move("cases", (hypothesis,), cost=hypothesis not in binding)
    if depth and p.conclusion.operation != "eq":
        yield Delegate()
        yield Bisect(MANY_CELLS if depth > 1 else FEW_CELLS)


def _binds(search: Search, p: Problem, hypothesis: Term) -> bool:
    """Whether it seems to fail somewhere in the box."""
    samples = search.samples(p)
    if hypothesis.operation == "not":
        values = samples.of(_difference(hypothesis))
        return any(value > 0 for value in values) and any(value < 0 for value in values)
    return False in samples.of(hypothesis)


def _with_binding_hypotheses(search: Search, p: Problem, depth: int) -> Moves:
    samples = search.samples(p)
    if all(is_algebraic(term) or not variables_of(term) for term in p.terms):
        yield Delegate()
    for hypothesis in p.hypotheses:
        if hypothesis.operation == "eq":
            yield from _solving(search, p, hypothesis)
            if len(variables_of(hypothesis)) == 1:
                yield from _at_zeros(search, p, hypothesis)
                yield Move("refute", (hypothesis,))
            return
    for hypothesis in p.hypotheses:
        if True not in samples.of(hypothesis):
            yield Move("refute", (hypothesis,))
    if len(p.hypotheses) > 1 and not samples.inside(p):
        yield Move("refute", (p.hypotheses[-1],))
    if p.conclusion.operation != "eq":
        yield Bisect(FEW_CELLS)
    if closed := closed_ends(p):
        yield Move("split", closed[0])
    else:
        tightest = max(p.hypotheses, key=lambda h: (samples.of(h).count(False), h.operation == "lt"))
        yield from _straightening(search, p, tightest)


def _difference(hypothesis: Term) -> Term:
    comparison = hypothesis.arguments[0] if hypothesis.operation == "not" else hypothesis
    return build("sub", *reversed(comparison.arguments))


def _best(options: list[Any]) -> list[Any]:
    """Each starts with its key, and the least goes first."""
    return sorted(options, key=lambda option: option[0])[:CHOICES]


def _solving(search: Search, p: Problem, equation: Term) -> Moves:
    """Variables of the least degree first, and of those the freest and the last."""
    forms = search.forms(p)
    form = -forms.of(_difference(equation))
    atoms, options = shapes.atoms_of(forms, form), []
    for x in atoms:
        alone = x.operation == "var" and not any(x in variables_of(atom) for atom in atoms if atom is not x)
        if alone and (shape := shapes.binomial(forms, form, x)):
            awkward = shape.degree > 1 and not p.cell[x].is_positive(strictly=False)
            key = awkward, shape.leading.rational() is None, shape.degree, len(p.box[x].finite_ends()), -x.value[0]
            options.append((key, x, shape))
    for rank, ((awkward, *_), x, shape) in enumerate(_best(options)):
        if not awkward:
            scale = forms.term(shape.leading / ratio(form.bottom))
            yield Move("solve", (equation, x, shape.degree, forms.term(shape.power_at_zero()), scale), cost=2 * rank)
        elif p.cell[x].is_negative(strictly=False):
            yield Move("change", (x, -x, -x, x >= 0), cost=2 * rank)
        else:
            yield Move("split", (x, 0), cost=2 * rank)


def _at_zeros(search: Search, p: Problem, hypothesis: Term) -> Moves:
    """Cuts the box where a hypothesis may change its truth."""
    comparisons = [t for t in subterms([hypothesis]) if t.operation in ("lt", "le", "eq")]
    kinks = [pieces(t)[0][0] for t in subterms([hypothesis]) if t.operation in ("abs", "min", "max")]
    for condition in [*kinks, *comparisons]:
        for x in variables_of(condition):
            for point in zeros(search, p, _difference(condition), x):
                if is_inside(point, p.box[x]) or any(x is y and point is end for y, end in closed_ends(p)):
                    yield Move("split", (x, point), final=True)


def zeros(search: Search, p: Problem, f: Term, x: Term) -> list[Term]:
    """Constants at which f, or its denominator, seems to vanish whatever the other variables are."""
    found = []
    with suppress(Rejected):
        forms = search.forms(p)
        for point in shapes.solutions(forms, forms.of(f), x):
            if not variables_of(point) and value_of(point).is_bounded():
                found.append(tidy(search, p, point))
    if variables_of(f) == [x]:
        values = Samples({x: [value_of(point).ball() for point in LANDMARKS]}, search.work).of(f)
        found += [point for point, value in zip(LANDMARKS, values) if abs(value) < NEGLIGIBLE]
    return found


def _straightening(search: Search, p: Problem, hypothesis: Term) -> Moves:
    """A variable that a hypothesis bounds by the others becomes its share of the way between its bounds."""
    if hypothesis.operation in ("eq", "or"):
        return
    f, options = _difference(hypothesis), list[tuple[tuple[int, ...], str, tuple[Term, ...]]]()
    forms = search.forms(p)
    for x in variables_of(hypothesis):
        for edge in list(shapes.solutions(forms, forms.of(f), x)):
            side = search.sign(p, x - edge)
            if not variables_of(edge):
                continue
            if not side or hypothesis.operation == "le":
                options.append(((False, False, 0, False, -x.value[0]), "split", (x, edge)))
                continue
            other = p.box[x].high if side > 0 else p.box[x].low
            if other is None:
                old, new, bounds = edge + shapes.signed(side, x), shapes.signed(side, x - edge), x > 0
            else:
                span = build("sub", edge, other)
                old, new, bounds = build("add", other, span * x), build("sub", x, other) / span, (x > 0) & (x < 1)
            # If the edge leaves the range of x, the bound that is given up comes back as a hypothesis.
            given_up = p.box[x].low if side > 0 else p.box[x].high
            strays = given_up is not None and False in search.samples(p).of(shapes.signed(side, edge - given_up) >= 0)
            shared = sum(x in variables_of(h) for h in p.hypotheses)
            key = strays, other is None, shared, other is not ZERO, -x.value[0]
            options.append((key, "change", (x, old, new, bounds)))
    for rank, ((strays, *_), rule, terms) in enumerate(_best(options)):
        yield Move(rule, terms, cost=2 * rank + strays)
