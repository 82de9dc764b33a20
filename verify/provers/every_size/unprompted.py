"""What the search knows of an atom as soon as it meets one."""

from verify.kernel.every_size.polynomials import atoms
from verify.provers.every_size.facts import Fact
from verify.provers.every_size.library import using
from verify.provers.every_size.patterns import without_factor
from verify.provers.every_size.reasoner import Reasoner
from verify.terms.binders import instantiate, variables
from verify.terms.term import Term

About = tuple[list[Fact], list[Fact]]  # facts to use at once, and facts to use if they bear on the rest


def about_atom(reasoner: Reasoner, atom: Term) -> About:
    if atom.operation == "log" and reasoner.splits_logs:
        return _log_of_factors(reasoner, atom), []
    if (key := ("about", atom)) not in reasoner.remembered:
        reasoner.remembered[key] = _about(reasoner, atom)
    return reasoner.remembered[key]


def _about(reasoner: Reasoner, atom: Term) -> About:
    match atom.operation:
        case "greatest":
            return [], reasoner.meaning("definition", atom)
        case "sum":
            return _single_term(reasoner, atom), _recurrence(reasoner, atom)
        case "product":
            index = reasoner.index()
            factors = index, instantiate(atom, index)
            signs = _lemmas(reasoner, ["positive product", "nonnegative product"], atom.arguments[0], factors)
            return [], [*signs, *_recurrence(reasoner, atom)]
        case "pow" if atom.arguments[1].integer:
            *laws, recurrence = reasoner.meaning("definition", atom)
            sizes = _lemmas(reasoner, ["small power", "large power"], *atom.arguments[::-1])
            return [*laws, *reasoner.meaning("bounds", atom)], [*sizes, *_lazily(recurrence)]
        case "words":
            *laws, recurrence = reasoner.meaning("definition", atom)
            return laws, _lazily(recurrence)
        case "letter":
            return [*reasoner.meaning("definition", atom), *_last_letter(reasoner, atom)], []
        case "log" | "div" | "where" | "entry" | "var" | "exception":  # `ground.py` and the oracle see to the first two
            return [], []
    return [*reasoner.meaning("definition", atom), *reasoner.meaning("bounds", atom)], []


def _lazily(fact: Fact) -> list[Fact]:
    """A recurrence leads from atom to atom without end, so it is used only between atoms that are there already."""
    return [Fact(fact.condition, (fact,), quiet=True)]


def _recurrence(reasoner: Reasoner, atom: Term) -> list[Fact]:
    return [lazy for fact in reasoner.meaning("definition", atom) for lazy in _lazily(fact)]


def _lemmas(reasoner: Reasoner, names: list[str], *values: object) -> list[Fact]:
    uses = [using(name, *values) for name in names if name in reasoner.library]
    return [fact for use in uses for fact in reasoner.cite(use, {})]


def _single_term(reasoner: Reasoner, atom: Term) -> list[Fact]:
    """The value of a sum such as sum(x[i] for i in range(n) if i == j)."""
    index, normal = reasoner.index(), reasoner.normal
    body = instantiate(atom, index)
    for factor in atoms(normal.polynomial(body)):
        if factor.operation == "where" and factor.arguments[0].operation == "eq":
            difference = factor.arguments[0].arguments[0]
            slope = normal.polynomial(difference).get(((index, 1),))
            if slope in (1, -1) and difference.integer:
                chosen = normal.number(index - difference * slope)
                if index not in variables(chosen):
                    return _lemmas(reasoner, ["single term"], atom.arguments[0], chosen, (index, body))
    return []


def _last_letter(reasoner: Reasoner, atom: Term) -> list[Fact]:
    """The letters of a word whose number has the form z * m + k."""
    letters, length, word, _ = atom.arguments
    longer = {m: c for m, c in reasoner.normal.polynomial(word).items() if (letters, 1) in m}
    if not longer:
        return []
    shorter = reasoner.normal.term({tuple(f for f in m if f[0] is not letters): c for m, c in longer.items()})
    return reasoner.meaning("longer word", letters, length - 1, shorter, word - shorter * letters)


def _log_of_factors(reasoner: Reasoner, atom: Term) -> list[Fact]:
    """Takes one factor off a product or a quotient. The logs that are left are taken apart in their turn."""
    argument = reasoner.normal.polynomial(atom.arguments[0])
    if len(argument) != 1 or () in argument:
        return []
    first = atoms(argument)[0]
    remaining = reasoner.normal.term(without_factor(argument, first))
    if first.operation == "div":
        return reasoner.meaning("log of a quotient", remaining, first.arguments[1])
    return [] if remaining.rational == 1 else reasoner.meaning("log of a product", remaining, first)
