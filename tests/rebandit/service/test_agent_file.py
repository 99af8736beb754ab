"""agents_v1.zip has an agent of each kind as version 1 saved it, and its choices on `ROWS`.

Each was trained on `table_log`, was given the arms d and e, and took "A" for a new arm.
"""

import copy
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import stored_examples as examples

import rebandit as rb

pytestmark = pytest.mark.filterwarnings("ignore::rebandit.LogWarning")
VERSION_1, VERSION_3 = (Path(__file__).with_name(n) for n in ("agents_v1.zip", "agent_v3.npz"))
with zipfile.ZipFile(VERSION_1) as archive:
    OLD = {name: archive.read(name) for name in archive.namelist()}
CHOICES = json.loads(OLD.pop("choices.json"))


@pytest.mark.parametrize("name", OLD)
def test_an_agent_of_version_1_opens_with_all_that_it_learnt(name, tmp_path):
    (path := tmp_path / name).write_bytes(OLD[name])
    agent = rb.load(path, examples.Restless if name == "own.npz" else None)
    assert agent.arms == ("a", "b", "c", "d", "e", "A")
    agent.save(path)
    old, new = np.load(io.BytesIO(OLD[name])), np.load(path)
    for key in old.keys() - {"header"}:
        np.testing.assert_array_equal(new[key], old[key])
    if path.stem in CHOICES:
        assert "".join(agent.choose(row).arm for row in examples.ROWS[:20]) == CHOICES[path.stem]
    assert [agent.choose(examples.ROWS[0], [arm, "b"]).arm in (arm, "b") for arm in "aA"] == [1, 1]


def test_an_agent_of_version_3_keeps_its_removed_arm(tmp_path):
    agent = rb.train(rb.Delayed(rb.LinUCB(), 4, 2), examples.table_log(tmp_path)[:30], floor=0.01)
    agent.remove_arm("b")
    stored = rb.load(VERSION_3, seed=0)
    assert stored.arms == ("a", "c")
    assert examples.serve(stored) == examples.serve(agent)


def places(value, path=()):
    """Every field of a header, and the first two entries of each list."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def test_a_header_with_any_field_missing_mistyped_or_absurd_is_refused(tmp_path):
    arrays, path = dict(np.load(VERSION_3)), tmp_path / "agent.npz"
    header, opened = json.loads(arrays["header"].tobytes()), set()
    for *parents, key in places(header):
        for value in ("missing", [[]], float("nan"), 10**400):
            record = edited = copy.deepcopy(header)
            for parent in parents:
                record = record[parent]
            record[key] = value
            if value == "missing":
                del record[key]
            np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(edited).encode(), "u1")})
            try:
                rb.load(path)
                opened.add((*parents, key, value))
            except rb.InputError:
                continue
    assert opened == {
        ("arms", 0, 10**400),
        ("arms", 1, 10**400),
        ("catalogue", "unshown", "d", "missing"),
    }


@pytest.mark.parametrize("name", sorted(set(np.load(VERSION_3)) - {"header"}))
def test_a_missing_array_is_refused(name, tmp_path):
    arrays = {key: each for key, each in np.load(VERSION_3).items() if key != name}
    np.savez(tmp_path / "agent.npz", **arrays)
    with pytest.raises(rb.InputError, match="damaged"):
        rb.load(tmp_path / "agent.npz")
