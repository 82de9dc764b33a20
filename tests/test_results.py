import json
import os
import stat
import threading

import pytest

from tests.fixtures.driving import FIXTURES
from verify.errors import UsageError
from verify.files import write_together
from verify.results import encode_results, read_results, write_results
from verify.store.replaying import certificates_path

STORED = FIXTURES / "format_1.json"
TEXT = STORED.read_text(encoding="utf-8")
LEAST = (
    '{"format": 1, "claims": [{"id": "a.b", "verdict": "refuted", "instances": 4, "witness": {"n": 2, "x": ["1/2"]}}]}'
)


def test_the_first_format_reads_and_is_written_back_unchanged():
    results = read_results(STORED)
    assert results.ok and results.claims[1].witness == {"x": "1/2"}
    assert encode_results(results).decode() == TEXT


def test_four_fields_make_a_claim(tmp_path):
    (tmp_path / "r.json").write_text(LEAST)
    results = read_results(tmp_path / "r.json")
    assert results.claims[0].witness == {"n": 2, "x": ["1/2"]} and not results.ok


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        json.dumps(json.loads(TEXT), sort_keys=True).encode(),
    ],
    ids=["byte order mark", "utf-16", "crlf", "reformatted"],
)
def test_a_file_saved_another_way_reads_the_same(tmp_path, content):
    (tmp_path / "r.json").write_bytes(content)
    assert read_results(tmp_path / "r.json") == read_results(STORED)


DAMAGE = {
    "it is empty": "",
    "cut short": TEXT[:5000],
    "not valid JSON at line 2": TEXT.replace('"format": 1,', '"format": 1,,'),
    "merge conflict": TEXT.replace(' "claims"', '<<<<<<< HEAD\n "claims"'),
    "has format 2, and this verify reads format 1": '{"format": 2, "theorems": {}}',
    "its format is missing": "[1, 2]",
    'its format is "1"': LEAST.replace("1", '"1"', 1),
    "no claims": '{"format": 1, "claims": []}',
    r"'true' - at `\$.claims\[0\].verdict`": LEAST.replace("refuted", "true"),
    "unknown field `size`": TEXT.replace('"sizes"', '"size"', 1),
    "missing required field `witness`": TEXT.replace('"witness": null,', "", 1),
    "'verdict' is repeated": LEAST.replace('"instances"', '"verdict": "proved", "instances"'),
    ">= 0": LEAST.replace("4", "-4"),
    "NaN is no number": LEAST.replace('"1/2"', "NaN"),
    "in it twice": TEXT.replace('"id": "sample.two_links"', '"id": "sample.am_hm"'),
    "is tested, yet has a witness": LEAST.replace("refuted", "tested"),
    "is proved, yet not at every size": LEAST.replace("refuted", "proved").replace(
        '{"n": 2, "x": ["1/2"]}', 'null, "sizes": [{"size": {}}]'
    ),
    "nested more than 100": LEAST.replace('"1/2"', "[" * 200 + "]" * 200),
    "more than 100 deep": "[" * 100_000,
    "4300 digits": LEAST.replace("4", "4" * 5000),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_file_is_refused_with_its_cause(tmp_path, cause):
    (tmp_path / "r.json").write_text(DAMAGE[cause], encoding="utf-8")
    with pytest.raises(UsageError, match=f"r.json .*{cause}"):
        read_results(tmp_path / "r.json")


def test_text_that_utf8_cannot_hold_is_spelt_out(tmp_path):
    results = read_results(STORED)
    results.claims[0].statement = "half a pair: \ud800"
    write_results(tmp_path / "r.json", results)
    assert read_results(tmp_path / "r.json").claims[0].statement == "half a pair: \\ud800"


def test_no_file_is_replaced_unless_all_can_be(tmp_path):
    (tmp_path / "first").write_text("earlier")
    with pytest.raises(UsageError, match="Cannot write .*second"):
        write_together({tmp_path / "first": b"new", tmp_path / "first" / "second": b"new"})
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("first", "earlier")]


def test_a_link_a_mode_and_a_pipe_survive_writing(tmp_path):
    target, link, pipe, received = tmp_path / "target", tmp_path / "link", tmp_path / "pipe", []
    target.touch(0o600)
    link.symlink_to(target)
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    write_together({link: b"linked", pipe: b"piped"})
    reader.join(30)
    assert link.is_symlink() and target.read_bytes() == b"linked" and stat.S_IMODE(target.stat().st_mode) == 0o600
    assert pipe.is_fifo() and received == [b"piped"]


def test_long_names_that_begin_alike_are_written_apart(tmp_path):
    contents = {tmp_path / f"{'r' * 100}.certificates": b"proofs", tmp_path / f"{'r' * 100}.json": b"results"}
    write_together(contents)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == contents


def test_results_that_differ_only_in_their_suffix_keep_their_own_certificates(tmp_path):
    names = [certificates_path(tmp_path / name).name for name in ("run.1", "run.2", "run.json")]
    assert names == ["run.1.certificates", "run.2.certificates", "run.certificates"]
