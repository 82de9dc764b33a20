import json
import shutil

import msgspec
import pytest

from tests.fixtures.driving import FIXTURES, command

SAMPLE = FIXTURES / "sample.py"


def replay_edited(folder, identity, edit):
    stored = json.loads((FIXTURES / "format_1.json").read_text(encoding="utf-8"))
    edit(next(claim for claim in stored["claims"] if claim["id"] == identity))
    (folder / "edited.json").write_text(json.dumps(stored))
    return command("replay", folder / "edited.json", SAMPLE)


def test_the_first_format_replays_and_serves_as_a_baseline():
    ran = command("replay", FIXTURES / "format_1.json", SAMPLE)
    assert (
        ran.status == 0
        and "7 confirmed, 0 failed" in ran.out
        and "certificates of 2 claims were not checked" in ran.out
    )
    assert command("check", SAMPLE, "--baseline", FIXTURES / "format_1.json").status == 0


def test_the_certificates_of_the_first_release_replay(tmp_path):
    shutil.copy(FIXTURES / "format_1.json", tmp_path / "old.json")
    shutil.copy(FIXTURES / "released.certificates", tmp_path / "old.certificates")
    ran = command("replay", tmp_path / "old.json", SAMPLE)
    assert ran.status == 0 and "9 confirmed, 0 failed" in ran.out


@pytest.mark.parametrize(
    ("name", "witness", "cause"),
    [
        ("square_grows", {"x": "2"}, "the claim's outcome is: holds"),
        ("square_grows", {"x": "1/3"}, "not with the stored sides 1/4 and 1/2"),
        ("square_grows", {"x": 0.5}, "0.5 is not an exact number"),
        ("square_grows", {"x": "1/0"}, "is not an exact number"),
        ("square_grows", {"x": "1/" + "7" * 200_000}, "past the limit of 100,000"),
        ("square_grows", {"y": "1/2"}, "variables are x, not y"),
        ("square_grows", None, "no witness is stored"),
        ("two_links", {"k": "-1"}, "outside Integers(0, 9)"),
        ("few_edges", {"n": 10**9, "g": []}, "outside Sizes(1, 4)"),
        ("few_edges", {"n": 3, "g": {"vertices": 3, "edges": [[0, 7]]}}, "each edge must join"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_edited_witness_fails(tmp_path, name, witness, cause):
    ran = replay_edited(tmp_path, f"sample.{name}", lambda claim: claim.update(witness=witness))
    (line,) = [line for line in ran.out.splitlines() if line.startswith("FAILED")]
    assert ran.status == 1 and f"sample.{name}" in line and cause in line


def test_the_witnesses_of_parts_and_hypotheses_are_replayed(tmp_path):
    ran = replay_edited(tmp_path, "sample.two_links", lambda c: c["parts"][1]["witness"]["values"].update(k="0"))
    assert "FAILED    sample.two_links: witness for link 2" in ran.out
    past_one = "sample.square_grows_past_one"
    ran = replay_edited(tmp_path, past_one, lambda c: c["hypotheses"][0]["witness"]["values"].update(k="0"))
    assert f"FAILED    {past_one}: witness without past one" in ran.out


def test_nothing_in_a_results_file_is_run(tmp_path):
    code = f"__import__('os').mkdir({str(tmp_path / 'ran')!r})"

    def edit(claim):
        claim["witness"]["x"] = claim["place"]["source"] = claim["domains"]["x"] = claim["extents"][0]["range"] = code

    assert replay_edited(tmp_path, "sample.square_grows", edit).status == 1
    assert command("check", SAMPLE, "-k", "square_grows$", "--baseline", tmp_path / "edited.json").status == 1
    assert command("report", "--from", tmp_path / "edited.json", "--out", tmp_path).status == 0
    assert not (tmp_path / "ran").exists()


def test_certificates_are_checked_against_the_claim_as_it_is_now(tmp_path):
    file, results, stored = tmp_path / "sample.py", tmp_path / "r.json", tmp_path / "r.certificates"
    shutil.copy(SAMPLE, file)
    assert command("check", file, "-k", "am_hm", "--json", results).status == 0
    assert "confirmed sample.am_hm: 3 certificates" in command("replay", results, file).out
    file.write_text(SAMPLE.read_text().replace("sum(x) / n >=", "sum(x) / n <="))
    ran = command("replay", results, file)
    assert ran.status == 1 and "is rejected" in ran.out
    certificates = msgspec.msgpack.decode(stored.read_bytes())
    del certificates["sample.am_hm"][2]
    stored.write_bytes(msgspec.msgpack.encode(certificates))
    assert "they do not cover the size {'n': 3}" in command("replay", results, SAMPLE).out
    stored.write_bytes(stored.read_bytes()[:-9])
    ran = command("replay", results, SAMPLE)
    assert ran.status == 2 and "r.certificates is damaged" in ran.err


def test_unknown_claims_and_impossible_settings_are_refused(tmp_path):
    ran = replay_edited(tmp_path, "sample.am_hm", lambda claim: claim.update(id="sample.am_gm"))
    assert ran.status == 2 and "The nearest ids: sample.am_hm" in ran.err
    stored = json.loads((FIXTURES / "format_1.json").read_text(encoding="utf-8")) | {"settings": {"engines": []}}
    (tmp_path / "r.json").write_text(json.dumps(stored))
    ran = command("check", SAMPLE, "--baseline", tmp_path / "r.json")
    assert ran.status == 2 and "has settings that no run writes" in ran.err
