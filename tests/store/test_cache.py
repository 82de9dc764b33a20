"""A hit gives the bytes of a fresh run, and nothing that a result rests on can change without a miss."""

import signal
import subprocess
import sys

import pytest

import verify
from tests.fixtures.driving import COMMAND, command, process, wait_until, write
from verify.checking import collect, examine
from verify.plan.settings import make_settings
from verify.pool.pools import local_pool
from verify.results import encode_results
from verify.store import cache

MODEL = """
import os
from functools import cache
from pathlib import Path

TOP = 5
LOADED = int((Path(__file__).parent / "loaded.txt").read_text())

def positive(k):
    assume(k > 0, "positive")

@cache
def bound():
    return int((Path(__file__).parent / "bound.txt").read_text())

bound()
"""
CLAIMS = """
import os
from model import LOADED, TOP, bound, positive

@claim
@forall(k=Integers(0, TOP))
def helped(k):
    positive(k)
    return 2 * k > k

@claim
@forall(x=Reals())
def false(x):
    return x * x >= x + LOADED

@claim
def reads():
    return bound() > 3

@claim
def reads_too():
    return bound() > 4

@claim
def asks():
    return os.environ.get("ANSWER", "yes") == "yes"

@claim
@forall(x=Reals())
def certified(x):
    return x * x >= 0
"""
ALL = {"helped", "false", "reads", "reads_too", "asks", "certified"}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write(tmp_path / "claims" / "model.py", MODEL)
    write(tmp_path / "claims" / "c.py", CLAIMS)
    (tmp_path / "claims" / "bound.txt").write_text("77")
    (tmp_path / "claims" / "loaded.txt").write_text("88")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VERIFY_NO_CACHE")
    return tmp_path


def run(use_cache=True, timeout=None, stored={}, **options):  # noqa: B006
    settings = make_settings(**{"effort": "quick"} | options)
    with local_pool(1) as pool:
        return examine(pool, collect(pool, [], False, settings), settings, timeout, stored, cache=use_cache)


def examined(**options):
    """The claims that were not taken from the cache. All the results must be those of a run without it."""
    cached, fresh = run(**options), run(False, **options)
    assert encode_results(cached.results) == encode_results(fresh.results)
    assert cached.certificates == fresh.certificates
    return {claim.id.partition(".")[2] for claim in cached.results.claims if claim.id not in cached.reused}


def edit(project, old, new):
    (file,) = [file for file in (project / "claims").iterdir() if old in file.read_text()]
    file.write_text(file.read_text().replace(old, new))


def test_each_edit_costs_just_the_claims_that_it_touches(project, monkeypatch):
    assert examined() == ALL
    assert examined() == set()
    for old, new, touched in [
        ("import os\nfrom model", "# lines\n\n\nimport os\nfrom model", set()),
        ("TOP = 5", "\n\nTOP = 5", set()),
        ("TOP = 5", "TOP = 6", {"helped"}),
        ("k > 0,", "k > 1,", {"helped"}),
        ("x + LOADED", "x + LOADED  # shown with the witness", {"false"}),
        ("88", "99", {"false"}),
        ("77", "4", {"reads", "reads_too"}),
    ]:
        edit(project, old, new)
        assert examined() == touched, new
    monkeypatch.setenv("ANSWER", "no")
    assert examined() == {"asks"}
    assert examined(stored={"c.false": {"x": "1/2"}}) == {"false"}
    assert examined(select="helped") == set()
    assert examined(seed=1, select="helped") == {"helped"}
    monkeypatch.setattr(cache, "_installation", lambda: b"another release")
    assert examined(select="helped") == {"helped"}


@pytest.mark.parametrize(
    "body",
    [
        "return not os.path.exists('flag')",
        "return not Path('flag').exists()",
        "return len(os.listdir('.')) > 0",
        "return len(list(Path('claims').glob('*.txt'))) > 0",
        "return len(dict(os.environ)) > 0",
        "return trusted(lambda: 1)() == 1",
        "return open('log', 'w').write('a') == 1",
        "return importlib.import_module('math').gcd(2, 4) == 2",
        "raise KeyError",
    ],
)
def test_what_cannot_be_keyed_is_not_kept(project, body):
    write(
        project / "claims" / "c.py", f"import importlib, os\nfrom pathlib import Path\n@claim\ndef c():\n    {body}\n"
    )
    assert (run().results.claims[0].verdict == "proved") == body.startswith("return")
    assert not run().reused


def test_a_result_that_was_cut_short_is_not_kept(project):
    write(project / "claims" / "c.py", "@claim\ndef c():\n    while True:\n        pass\n")
    assert run(timeout=0.3).results.claims[0].verdict == "undecided"
    assert not (project / cache.FOLDER).exists()


def test_a_damaged_or_unwritable_cache_is_ignored(project):
    run()
    folder = project / cache.FOLDER
    assert (folder / ".gitignore").read_text() == "*\n"
    first, second, third, *others = sorted(folder.glob("[0-9a-f]*"))
    first.write_bytes(second.read_bytes())
    second.write_bytes(second.read_bytes()[:-5])
    third.unlink()
    third.mkdir()
    for file in others:
        file.write_bytes(file.read_bytes().replace(b'"instances":', b'"instances":1'))
    assert examined() == ALL
    folder.rename(project / "aside")
    folder.write_text("a file is in the way")
    assert examined() == ALL


def test_the_cache_is_bounded(project, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 2)
    run()
    assert len(list((project / cache.FOLDER).glob("[0-9a-f]*"))) == 2


CITING = """
from model import bound

@claim
@forall(x=Reals())
def lemma(x):
    return exp(x) >= 1 + x - bound() or x * x >= 0

@claim
@forall(y=Reals())
def citing(y):
    use(lemma, x=y + 1)
    return exp(y + 1) >= 1 + (y + 1) - bound() or (y + 1) * (y + 1) >= 0
"""


def test_a_cached_lemma_serves_the_claims_that_cite_it(project):
    write(project / "claims" / "c.py", CITING)
    assert examined() == {"lemma", "citing"}
    assert examined() == set()
    edit(project, "use(lemma, x=y + 1)", "use(lemma, x=y + 1)  # edited")
    assert examined() == {"citing"}
    assert run().results.claims[1].follows_from == ["c.lemma"]
    assert examined(select="citing") == {"citing"}
    assert examined(select="citing") == set()
    edit(project, "or x * x >= 0", "and x * x >= 1")
    assert examined(select="citing") == {"citing"}
    assert examined() == {"lemma", "citing"}
    assert run().results.claims[1].follows_from == []


PLOTS = """
@plot(reads, "Bound")
def curve():
    yield Series("bound", [0, 1], [TOP, bound()])

@plot(reads, "Count")
def count(results):
    yield Series("instances", [0], [results["c.helped"].instances])
"""


def test_a_plot_is_kept_until_its_code_its_data_or_the_results_that_it_takes_change(project):
    write(project / "claims" / "c.py", CLAIMS + PLOTS)
    assert [plot.series[0].y for plot in run().results.plots] == [[5, 77], [5]]
    assert len(list((project / cache.FOLDER).glob("[0-9a-f]*"))) == len(ALL) + 2
    for old, new, drawn in [("77", "78", [[5, 78], [5]]), ("TOP = 5", "TOP = 6", [[6, 78], [6]])]:
        edit(project, old, new)
        assert [plot.series[0].y for plot in run().results.plots] == drawn


def test_each_interface_uses_the_cache_unless_told_not_to(project):
    def entries():
        return len(list((project / cache.FOLDER).glob("[0-9a-f]*")))

    in_pytest = [sys.executable, "-m", "pytest", "claims", "-k", "asks", "--verify-jobs=1"]
    assert command("check", "-k", "reads_too", "--no-cache").status == 0
    assert verify.check("claims", select="helped", cache=False)
    assert process(*in_pytest, "--verify-no-cache").status == 0
    assert not (project / cache.FOLDER).exists()
    assert command("check", "-k", "reads_too") == command("check", "-k", "reads_too") and entries() == 1
    assert verify.check("claims", select="helped") and entries() == 2
    assert process(*in_pytest).status == 0 and entries() == 3


def test_watching_checks_what_an_edit_changed(project):
    log = project / "log"
    with log.open("w") as output:
        watcher = subprocess.Popen(
            [*COMMAND, "check", "--watch", "--jobs=1"],
            stdout=output,
            stderr=output,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )
    try:
        edits = [("TOP = 5", "TOP = ("), ("TOP = (", "TOP = 6"), ("77", "78"), ("88", "89")]
        for count, (old, new) in enumerate(edits, 1):
            wait_until(lambda count=count: log.read_text().count("Waiting for an edit") >= count)
            edit(project, old, new)
        wait_until(lambda: log.read_text().count("Waiting for an edit") > len(edits))
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(60) == 130
    finally:
        watcher.kill()
    counts = [line.split()[1] for line in log.read_text().splitlines() if line.startswith("Checked ")]
    assert counts == ["6", "1", "2", "1"] and "does not load" in log.read_text()


def test_a_claim_that_stops_the_provers_and_has_a_notation_is_kept(project):
    text = '@claim(notation=Notation(x="$y$"))\n@forall(x=Reals(gt=0), y=Reals(gt=0))\ndef hard(x, y):\n'
    write(project / "claims" / "hard.py", text + "    return x**y + y**x > 1\n")
    (result,) = run(select="hard").results.claims
    assert result.stopped and run(select="hard").reused == [result.id]
