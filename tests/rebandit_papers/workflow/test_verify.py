"""`make verify` and the provenance record, on a toy workflow that takes a second."""

import hashlib
import json

import numpy as np
import pytest

from rebandit.errors import InputError
from rebandit_papers.provenance import read_provenance
from rebandit_papers.workflow.verify import compare_outputs, verify

TABLE = "series,T,value,note\nreplay,1000000,0.123456,gap 0.25\nBRED,1000000,,none\n"
CLAIMS = (
    "claim,ours,verdict,evidence\nfast,2.1,reproduced,a/table1_times.csv\nb,1,differs,a/x.csv\n"
)
SNAKEFILE = """
rule all:
    input: "paper_outputs/x.csv", "paper_outputs/provenance.json", "paper_outputs/rule_times.csv"
rule times:
    output: touch("paper_outputs/rule_times.csv")
rule x:
    output: "paper_outputs/x.csv"
    params: value=config.get("value", 1)
    shell: "(echo name,value; echo a,{params.value}) > {output}"
rule provenance:
    output: "paper_outputs/provenance.json"
    params: text='{"format_version": 1, "value": %s}' % config.get("value", 1)
    shell: "echo {params.text:q} > {output}"
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def moved(tmp_path, before, after, whole=True):
    return compare_outputs(write(tmp_path / "a", before), write(tmp_path / "b", after), whole)[1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.123456", "0.123556", "line 2 (replay, 1000000), value: '0.123456' is now '0.123556'"),
        ("BRED,1000000", "BRED,1000001", "line 3 (BRED), T"),
        (",,", ",0,", "value: '' is now '0'"),
        ("gap 0.25", "gap -0.25", "note"),
        ("none", "some", "note"),
        ("value", "mean", "the columns were"),
        ("BRED,1000000,,none\n", "", "2 rows became 1"),
        (TABLE, "", "not a readable table"),
    ],
)
def test_what_moved_is_named(tmp_path, old, new, message):
    (line,) = moved(tmp_path, {"p/x.csv": TABLE}, {"p/x.csv": TABLE.replace(old, new)})
    assert line.startswith("p/x.csv: ")
    assert message in line


def test_rounding_timings_and_optional_outputs_are_let_be(tmp_path):
    optional = dict.fromkeys(["evaluation/study.csv", "real_data/x.csv", "search/x.csv"], TABLE)
    before = {"x.csv": TABLE, "x_times.csv": "s\n1\n", "claims.csv": CLAIMS, **optional}
    after = {
        "x.csv": TABLE.replace("0.123456", "0.123457"),
        "x_times.csv": "s\n2\n",
        "claims.csv": CLAIMS.replace("2.1,reproduced", "0.9,differs"),
    }
    assert moved(tmp_path, before, after) == []
    after["claims.csv"] = CLAIMS.replace("1,differs", "1,reproduced")
    assert len(moved(tmp_path, before, after)) == 1


def test_a_long_run_is_compared_when_it_was_asked_for(tmp_path):
    before, after = {"real_data/x.csv": TABLE}, {"real_data/x.csv": TABLE.replace("none", "some")}
    assert len(moved(tmp_path, before, after, whole=False)) == 1


def test_missing_and_new_tables_count_as_moved(tmp_path):
    before, after = {"gone.csv": TABLE}, {"new.csv": TABLE}
    assert moved(tmp_path, before, after) == [
        "new.csv: recomputed, but not committed",
        "gone.csv: committed, but not recomputed",
    ]
    assert len(moved(tmp_path, before, after, whole=False)) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["x"], 0, "No number moved in 1 tables (part"),
        (["--config", "value=2"], 1, "'1' is now '2'\nPossible cause: value was 1 and is 2"),
        (["--dry-run"], 1, "no table to compare"),
        (["no_such_target"], 2, "The workflow failed"),
    ],
)
def test_verify_recomputes_elsewhere(tmp_path, monkeypatch, capsys, arguments, status, message):
    files = {
        "Snakefile": SNAKEFILE,
        "paper_outputs/x.csv": "name,value\na,1\n",
        "paper_outputs/provenance.json": '{"format_version": 1, "value": 1}',
    }
    project = write(tmp_path / "my project", files)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(project)
    assert verify(project, arguments) == status
    assert message in "".join(capsys.readouterr())
    assert {name: (project / name).read_text() for name in files} == files


def test_provenance_has_the_users_checksums_and_no_local_path(checkout, tmp_path):
    visit = "1241160900 109513 0 |user 1:1.0 2:0.1 3:0.1 4:0.1 5:0.1 6:0.6 |109513 1:1.0\n"
    yahoo = write(tmp_path / "r6a", {"ydata-fp-td-clicks-v1_0.20090501": visit})
    overlay = {
        "seed": 3,
        "yahoo": {"r6a": str(yahoo)},
        "real_data": {"open_bandit": {"folder": str(tmp_path / "clicks")}},
    }
    checkout.snakemake("provenance", overlay=overlay)
    path = checkout.output("provenance.json")
    record = read_provenance(path)
    assert str(tmp_path) not in path.read_text()
    assert record["config"]["yahoo"]["r6a"] == "<a local path>"
    assert record["config"]["yahoo"]["r6b"] is None
    assert record["seeds"] == {"seed": 3}
    assert record["packages"]["numpy"] == np.__version__
    assert not any("open_bandit" in name for name in record["input_sha256"])
    for name, content in {
        "yahoo/r6a/ydata-fp-td-clicks-v1_0.20090501": visit.encode(),
        "resources/labelled/letter.csv.gz": (
            checkout.path / "resources/labelled/letter.csv.gz"
        ).read_bytes(),
    }.items():
        assert record["input_sha256"][name] == hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize(
    ("text", "message"),
    [(json.dumps({"format_version": 2}), "later rebandit"), ("{", "no provenance record")],
)
def test_an_unknown_record_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_provenance(write(tmp_path, {"provenance.json": text}) / "provenance.json")
