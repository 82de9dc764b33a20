"""A witness in the paper's notation, and that a notation changes nothing else."""

import pytest

import verify
from verify.results import Shown

CLAIM = """
def listed(n, width):
    return ", ".join(format(i, "b").zfill(width) for i, copies in enumerate(n) for _ in range(copies))

SEEN = []

@claim(notation=Notation({entries}), amended="It has three individuals.")
@forall(width=Sizes(2, 2), n=Counts(4, 3), name=Choice("$5"))
def c(n):
    note(share=n[0] / 3)
    return (n[0] != 2) | (n[3] != 1) | (len(SEEN) > 0)
"""


def test_each_value_has_its_symbol_its_meaning_and_its_text(check_claim):
    entries = (
        "n=('$P$', 'the population', listed), share='$s$', absent='$a$', odds=('$o$', '', lambda share: share / 2)"
    )
    result = check_claim(CLAIM.format(entries=entries))
    assert result.evidence.shown == [
        Shown("width", "2", r"$\mathrm{width}$"),
        Shown("n", "00, 00, 11", "$P$", "the population"),
        Shown("name", r"\$5", r"$\mathrm{name}$"),
        Shown("share", "2/3", "$s$"),
        Shown("odds", "1/3", "$o$"),
    ]
    assert (result.witness["n"], result.amended) == (["2", "0", "0", "1"], "It has three individuals.")


@pytest.mark.parametrize(
    ("show", "reason"),
    [
        ("lambda n: n[7]", "IndexError"),
        ("lambda n: 1 / n[1]", "zero"),
        ("lambda n, size: size", "takes size, which is no variable"),
        ("lambda n: SEEN.append(1)", "returns nothing"),
        ("str", "takes no variable"),
    ],
)
def test_a_function_that_fails_loses_nothing(check_claim, show, reason):
    result = check_claim(CLAIM.format(entries=f"n=('$P$', '', {show}), share=('$s$', '', lambda share: len(SEEN))"))
    texts = {shown.name: shown.text for shown in result.evidence.shown}
    assert (result.verdict, texts["share"]) == ("refuted", "0")
    assert texts["n"].startswith("(2, 0, 0, 1) [the notation failed: ") and reason in texts["n"]


def test_a_function_that_never_returns_loses_nothing(check_claim):
    endless = "def endless(n):\n    while True:\n        pass\n"
    result = check_claim(endless + CLAIM.format(entries="n=('$P$', '', endless)"), timeout=3)
    assert result.verdict == "refuted"
    assert result.evidence.shown[1].text == "(2, 0, 0, 1)" and "notation failed" in result.evidence.shown[-1].text


def test_a_dropped_hypothesis_has_its_witness_shown_with_the_notes_after_it(check_claim):
    result = check_claim(
        """
        @claim(notation=Notation(twice=("$2k$", "", lambda twice: f"<{twice}>")))
        @forall(k=Integers(-1, 3))
        def c(k):
            assume(k >= 0, "natural")
            note(twice=2 * k)
            return 2 * k >= k
        """
    )
    assert result.hypotheses[0].witness.evidence.shown[1] == Shown("twice", "<-2>", "$2k$")


def test_the_cache_follows_the_notation_and_the_meaning_does_not(claim_file, tmp_path, monkeypatch):
    monkeypatch.delenv("VERIFY_NO_CACHE")
    monkeypatch.chdir(tmp_path)
    source = CLAIM.replace(
        "@claim(notation=Notation({entries})", "N = Notation(n=('$P$', 'old', listed))\n@claim(notation=N"
    )
    path, found = claim_file(source), []
    for old, new in ("", ""), ("'old'", "'new'"), ('", ".join', '" ".join'):
        path.write_text(path.read_text().replace(old, new))
        found += verify.check(path, effort="quick", jobs=1).claims
    assert list((tmp_path / ".verify_cache").glob("?" * 64))
    shown = [(result.evidence.shown[1].meaning, result.evidence.shown[1].text) for result in found]
    assert shown == [("old", "00, 00, 11"), ("new", "00, 00, 11"), ("new", "00 00 11")]
    assert found[0].meaning == found[1].meaning == found[2].meaning


def test_a_claim_that_is_rebuilt_keeps_its_notation():
    @verify.claim(notation=verify.Notation(k=("$K$", "the count", lambda k: k / 2)))
    @verify.forall(k=verify.Integers(0, 1))
    def local(k):
        return k == 0

    assert verify.check(local, jobs=1).evidence.shown == [Shown("k", "1/2", "$K$", "the count")]


@pytest.mark.parametrize("entry", [3, (), ("$x$", len), ("$x$", "", "text")])
def test_a_malformed_entry_is_refused(entry):
    with pytest.raises(verify.UsageError, match="give x a symbol"):
        verify.Notation(x=entry)
