"""The moves on one inequality over a box, cheap ones first."""

from verify.kernel.analysis.calculus import build, replace, variables_of
from verify.kernel.analysis.forms import pieces
from verify.kernel.analysis.problems import Problem, margin, members
from verify.kernel.analysis.ratios import number
from verify.provers.analysis import one_variable, several_variables, shapes
from verify.provers.analysis.hypotheses import FEW_CELLS, MANY_CELLS, SOME_CELLS, closed_ends, with_hypotheses
from verify.provers.analysis.search import Bisect, Delegate, Move, Moves, Search
from verify.terms.term import PI, ZERO, Term, constant, fixed_exponent, is_algebraic, subterms

MAX_SUMMANDS = 12  # a longer sum is not regrouped
MAX_TO_DROP = 5  # in a shorter sum, a positive summand may be given up
PERIODS = [2 * PI, 4 * PI, constant(2)]


def moves(search: Search, p: Problem, depth: int) -> Moves:
    """The usual strategy."""
    operation = p.conclusion.operation
    if integers := [x for x in p.box if x.integer]:
        yield Move("relax", p.hypotheses)
        yield from (Move("peel", (n,), cost=1) for n in integers)
    elif operation == "and":
        yield Move("both")
    elif operation == "or" and not p.hypotheses:
        yield from _alternatives(search, p)
    elif p.hypotheses:
        if operation == "or":
            yield Move("relax")
            yield from _alternatives(search, p)
        else:
            yield from with_hypotheses(search, p, depth)
    elif operation == "eq":
        yield from _pieces(p)
        yield from (Move("split", end) for end in closed_ends(p)[:1])
        yield Move("both")
    elif operation != "bool":
        yield from _on_a_box(search, p, depth)


def _alternatives(search: Search, p: Problem) -> Moves:
    options = list(members(p.conclusion, "or"))
    for option in sorted(options, key=lambda option: -search.samples(p).of(option).count(True)):
        yield Move("either", (option,))


def _pieces(p: Problem) -> Moves:
    for term in sorted(filter(pieces, subterms([p.conclusion])), key=shapes.size):
        yield Move("branch", (term,), final=term.operation != "pow")


def _on_a_box(search: Search, p: Problem, depth: int) -> Moves:
    f, strict = margin(p.conclusion)
    is_tight = len(p.box) == 1 and one_variable.has_a_zero(search, p)
    yield Bisect(FEW_CELLS if len(p.box) < 3 and not is_tight else 0)
    if closed := closed_ends(p):
        if not strict:
            yield Move("interior")
        yield Move("split", closed[0], final=True)
    if any(pieces(term) for term in p.terms):
        if depth and len(p.box) == 1 and not is_tight:
            yield Bisect(SOME_CELLS)
        yield from _pieces(p)
    if p.conclusion.operation == "not":
        difference = f.arguments[0]
        if sign := search.sign(p, difference):
            yield Move("product", (shapes.signed(sign, difference) ** 2,), final=True)
        return
    if depth and len(p.box) == 1 and not is_tight:
        yield Bisect(SOME_CELLS)
    yield from _repeating(search, p, f)
    yield from _regrouping(search, p, f)
    if len(p.box) == 2:
        yield from several_variables.halving(search, p, depth)
    if factoring := _factoring(search, p, f):
        yield factoring
        yield from _differentiating(search, p, depth) if depth and len(p.box) > 1 else ()
        yield from one_variable.at_zeros(search, p, depth) if is_tight else ()
    else:
        yield from _irreducible(search, p, depth)
    if depth > (1 if len(p.box) == 1 else 2) and not is_tight:
        yield Bisect(MANY_CELLS)


def _regrouping(search: Search, p: Problem, f: Term) -> Moves:
    """Sets aside summands that are positive: first of all a constant, which may only give slack."""
    parts = shapes.summands(f)
    if not 1 < len(parts) <= MAX_SUMMANDS:
        return
    slack = [part for part in parts if not variables_of(part) and search.sign(p, part) > 0]
    for part in slack:
        yield _setting_aside(part, parts)
    if all(search.sign(p, part) > 0 for part in parts):
        yield Move("summands", (parts[0], shapes.total(parts[1:])))
    elif len(p.box) == 1 and len(parts) < MAX_TO_DROP:
        for part in parts:
            if part not in slack and search.sign(p, part) > 0:
                yield _setting_aside(part, parts, cost=2)


def _setting_aside(part: Term, parts: list[Term], cost: int = 0) -> Move:
    return Move("summands", (part, shapes.total([other for other in parts if other is not part])), cost)


def _repeating(search: Search, p: Problem, f: Term) -> Moves:
    """An unbounded variable on which f seems to depend with a period."""
    for x in p.box:
        if not p.cell[x].is_bounded() and any(term.operation in ("sin", "cos") for term in p.terms):
            for period in PERIODS:
                if all(value.contains(0) for value in search.samples(p).of(f - replace([f], x, x + period)[0])):
                    yield Move("periodic", (x, period), final=True)


def _factoring(search: Search, p: Problem, f: Term) -> Move | None:
    """Each factor that keeps a sign is given it. The others stay together."""
    forms = search.forms(p)
    content, factors = forms.factors(forms.of(f))
    if not content:
        return Move("product", (ZERO**1,), final=True)
    powers, mixed = [constant(abs(content)) ** 1], number(1 if content > 0 else -1)
    for factor, k in factors:
        term = forms.term(factor)
        if sign := search.sign(p, term):
            powers.append(forms.term(number(sign) * factor) ** k)
            mixed *= number(sign) ** k
        elif k % 2 == 0:
            powers.append((term**2) ** (k // 2))
        else:
            mixed *= factor**k
    if mixed != number(1):
        powers.append(forms.term(mixed) ** 1)
    if any(_same_summands(f, power.arguments[0]) for power in powers[1:]):
        return None
    return Move("product", tuple(sorted(powers, key=shapes.size)))


def _same_summands(a: Term, b: Term) -> bool:
    """Whether two sums differ only in the order of their summands, and of the factors of those."""
    first, second = ({frozenset(members(part, "mul")) for part in shapes.summands(side)} for side in (a, b))
    return first == second


def _irreducible(search: Search, p: Problem, depth: int) -> Moves:
    if all(map(is_algebraic, p.terms)) and len(p.box) > 1:
        yield Delegate()
    if len(p.box) == 1:
        yield from one_variable.at_zeros(search, p, depth)
    elif p.box:
        yield from several_variables.reducing(search, p, depth)
    if depth and p.box:
        yield from _isolating(search, p)
        yield from _differentiating(search, p, depth)
        if len(p.box) == 1:
            yield from one_variable.at_ends(search, p, depth)
        else:
            yield Delegate()


def _differentiating(search: Search, p: Problem, depth: int) -> Moves:
    """The strategy for a form that was made to be differentiated."""
    if len(p.box) == 1:
        yield from one_variable.anchoring(search, p, depth)
    else:
        yield from several_variables.anchoring(search, p, depth)


def _isolating(search: Search, p: Problem) -> Moves:
    """Leaves a log or an arctangent alone, so that one derivative removes it; takes logs; raises roots away."""
    forms = search.forms(p)
    f, _ = margin(p.conclusion)
    form = forms.of(f)
    if not form.bottom.is_one():
        return
    for atom in sorted(shapes.atoms_of(forms, form), key=shapes.size, reverse=True):
        shape = shapes.binomial(forms, form, atom)
        if shape is None or not (sign := search.sign(p, forms.term(shape[0]))):
            continue
        leading, degree, rest = shape
        size = number(sign) * leading
        if atom.operation in ("log", "atan") and variables_of(forms.term(size)):
            alone = build("add", shapes.signed(sign, build("pow", atom, degree)), forms.term(rest / size))
            yield Move("product", (forms.term(size) ** 1, alone**1), then=_differentiating)
        elif atom.operation in ("exp", "pow"):
            sides = (forms.term(size) * build("pow", atom, degree), forms.term(number(-sign) * rest))[::sign]
            if search.sign(p, forms.term(rest)) == sign:
                yield Move("summands", (shapes.signed(sign, sides[0]), forms.term(rest)))
                continue
            if exponent := fixed_exponent(atom):
                yield Move("powers", (*sides, exponent.denominator), cost=1)
            yield Move("logs", sides, cost=1)
        elif len(p.box) > 1 and atom.operation != "var" and search.sign(p, forms.term(rest)) == -sign:
            sides = (forms.term(size) * build("pow", atom, degree), forms.term(number(-sign) * rest))[::sign]
            yield Move("logs", sides, cost=1, then=_differentiating)
