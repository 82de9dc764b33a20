import pytest

from tests.fixtures.driving import write
from verify.errors import UsageError
from verify.loading.collect import collect
from verify.results import Settings


def sound(name, options=""):
    return f"@claim({options})\ndef {name}():\n    return True\n"


def ids(*paths, **settings):
    return [claim.id for _, claim in collect(list(map(str, paths)), False, Settings(**settings)).claims]


@pytest.fixture
def claims(tmp_path):
    folder = tmp_path / "claims"
    write(folder / "paper" / "b.py", sound("lemma_10", "uses='lemma_1'"))
    write(folder / "paper" / "a.py", sound("lemma_1") + sound("chain"))
    write(folder / "loose.PY", sound("lemma_1"))
    write(folder / "script.py", "raise SystemExit", "")
    write(folder / ".hidden" / "old.py", sound("old"))
    return folder


def test_ids_come_from_the_folder_under_claims_or_else_the_file(claims):
    assert ids(claims, claims / "loose.PY") == ["loose.lemma_1", "paper.lemma_1", "paper.chain", "paper.lemma_10"]
    assert ids(claims / "paper" / "b.py") == ["paper.lemma_10"]


def test_a_linked_folder_is_searched_once_and_a_broken_link_is_an_error(claims, tmp_path):
    write(tmp_path / "elsewhere" / "more.py", sound("more"))
    (claims / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(claims)
    assert [identity for identity in ids(claims) if "linked" in identity] == ["linked.more"]
    (claims / "moved.py").symlink_to(tmp_path / "nowhere.py")
    with pytest.raises(UsageError, match="Cannot read .*moved.py"):
        ids(claims)


@pytest.mark.parametrize(
    ("select", "expected"),
    [
        ("PAPER and lemma_1$", ["paper.lemma_1"]),
        ("not (lemma or loose)", ["paper.chain"]),
        ("_10 or loose", ["loose.lemma_1", "paper.lemma_10"]),
    ],
)
def test_k_selects_by_words_in_the_id(claims, select, expected):
    assert ids(claims, select=select) == expected


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"select": "lemma and"}, "is not an expression"),
        ({"select": "(" * 500}, "is not an expression"),
        ({"select": "chian"}, "selects no claim. The nearest ids: paper.chain"),
        ({"sizes": {"m": (1, 2)}}, "no claim has a Sizes variable"),
    ],
)
def test_a_selection_of_nothing_is_refused(claims, settings, message):
    with pytest.raises(UsageError, match=message):
        ids(claims, **settings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sound("a") + sound("a"), "The id bad.a is used twice, at bad.py:2 and bad.py:5"),
        (
            sound("lemma") + sound("b", "uses='lema'"),
            "refers to bad.lema, which is no claim. The nearest ids: bad.lemma",
        ),
        (
            sound("a", "uses='b'") + sound("b", "uses='c'") + sound("c", "uses='a'"),
            "bad.a uses bad.b uses bad.c uses bad.a",
        ),
        (sound("a", "uses=[3]"), "take claims or their names, not 3"),
        ("@forall(x=Reals())\ndef a(x):\n    return True", "has @forall but no @claim"),
        ("@claim\n@forall(x=Reals(gt=1, lt=0))\ndef a(x):\n    return True", r"is empty(.|\n)*bad.py:3"),
        ("@claim\n@forall(x=[1, 2])\ndef a(x):\n    return True", "use Choice"),
        (sound("a", "source=3"), "In bad.a, labels, sources and sentences must be plain strings"),
        ("x = 1", "No claims in"),
        ("def (", "bad.py does not load: line 2"),
        ("import not_installed_anywhere", "No module named 'not_installed_anywhere'"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        ids(write(tmp_path / "bad.py", text))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "latin-1"])
def test_a_file_in_another_encoding_is_refused_and_never_skipped(claims, encoding):
    e = "é" if encoding == "latin-1" else "e"
    (claims / "odd.py").write_bytes(f"from verify import claim\n\n# Poincar{e}\n{sound('odd')}".encode(encoding))
    with pytest.raises(UsageError, match="odd.py does not load.*UTF-8"):
        ids(claims)
