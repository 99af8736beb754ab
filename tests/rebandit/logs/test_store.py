"""The stored form gives back the log that went in, and refuses what it cannot trust."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

from rebandit import InputError, Log
from rebandit.logs import store
from rebandit.logs.pools import portions
from rebandit.logs.store import is_store, merge_stores, open_store, save_store
from rebandit.service.row_coder import RowCoder

VERSION_1 = Path(__file__).parent / "data" / "store_v1"


def events(log):
    """Every event in plain terms, with arms under their names."""
    pools = [
        {log.arm_names[arm] for arm in pool}
        for start, stop, pool in portions(log.pools)
        for _ in range(start, stop)
    ]
    propensities = [None] * len(log) if log.propensities is None else log.propensities.tolist()
    shown = [log.arm_names[arm] for arm in log.actions]
    rows = np.asarray(log.contexts).tolist()
    return list(zip(rows, shown, log.rewards.tolist(), pools, propensities, strict=True))


def random_log(seed, form="dense", names=("pear", "apple", "fig", "date"), propensities=False):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(30, 5)) * (rng.random((30, 5)) < 0.4)
    contexts = {"dense": values, "sparse": csr_array(values), "binary": csr_array(values != 0)}
    offered = [rng.permutation(4)[: rng.integers(1, 5)].tolist() for _ in range(10)]
    pools = [pool for pool in offered for _ in range(3)]
    return Log(
        contexts[form],
        [rng.choice(pool) for pool in pools],
        rng.random(30),
        pools=pools,
        propensities=rng.uniform(0.1, 1, 30) if propensities else None,
        arm_names=names,
        notes=["a note"],
        warnings=[f"warning {seed}"],
    )


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(store, "_BLOCK_VALUES", 7)


@pytest.mark.parametrize("form", ["dense", "sparse", "binary"])
@pytest.mark.parametrize("propensities", [False, True])
def test_a_log_comes_back_as_it_was(tmp_path, form, propensities):
    log = random_log(0, form, propensities=propensities)[4:]
    save_store(log, tmp_path / "log")
    stored = open_store(tmp_path / "log")
    assert events(stored) == events(log)
    assert type(stored.contexts) is type(log.contexts)
    assert stored.pools.starts.tolist() == log.pools.starts.tolist()
    for name in ("arm_names", "feature_names", "notes", "warnings"):
        assert getattr(stored, name) == getattr(log, name)


def test_arrays_are_mapped_and_not_copied(tmp_path):
    save_store(random_log(0), tmp_path / "log")
    log = open_store(tmp_path / "log")
    for array in (log.contexts, log.actions, log.rewards):
        while not isinstance(array, np.memmap | None):
            array = array.base
        assert array is not None


@pytest.mark.parametrize("form", ["dense", "binary"])
@pytest.mark.parametrize("limit", [None, 30, 41])
def test_merging_matches_arms_by_name(tmp_path, form, limit):
    logs = [random_log(1, form, (9, 10, 2, 30)), random_log(2, form, (10, 4, 9, 1))]
    for index, log in enumerate(logs):
        save_store(log, tmp_path / str(index))
    merge_stores([tmp_path / "0", tmp_path / "1"], tmp_path / "both", limit)
    merged = open_store(tmp_path / "both")
    assert events(merged) == (events(logs[0]) + events(logs[1]))[:limit]
    if limit != 30:
        assert merged.arm_names == (1, 2, 4, 9, 10, 30)
        assert (merged.notes, merged.warnings) == (("a note",), ("warning 1", "warning 2"))


@pytest.mark.parametrize(
    "other",
    [random_log(1, "sparse"), random_log(1, propensities=True), Log([[1]] * 2, [0, 1], [0, 1])],
)
def test_unlike_logs_are_not_merged(tmp_path, other):
    save_store(random_log(0), tmp_path / "a")
    save_store(other, tmp_path / "b")
    with pytest.raises(InputError, match="merge"):
        merge_stores([tmp_path / "a", tmp_path / "b"], tmp_path / "both")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


def test_merging_can_leave_the_contexts_out(tmp_path):
    log = random_log(0, "sparse")
    save_store(log, tmp_path / "log")
    merge_stores([tmp_path / "log"], tmp_path / "light", contexts=False)
    assert events(open_store(tmp_path / "light")) == [([], *rest) for _, *rest in events(log)]


def test_a_folder_of_other_files_is_never_overwritten(tmp_path):
    (tmp_path / "thesis.tex").write_text("years of work")
    assert not is_store(tmp_path)
    with pytest.raises(InputError, match="not a stored log"):
        save_store(random_log(0), tmp_path)
    assert (tmp_path / "thesis.tex").read_text() == "years of work"


def test_a_store_of_version_1_still_opens():
    assert events(open_store(VERSION_1)) == [
        ([1.0, 0.0, 1.0], 12, 1.0, {11, 12}, 0.5),
        ([1.0, 1.0, 0.0], 11, 0.0, {11, 12}, 0.5),
        ([1.0, 0.0, 0.0], 13, 0.5, {12, 13}, 0.25),
    ]


def test_a_later_version_is_refused(tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "log")
    (folder / "log.json").write_text(json.dumps({"format": "rebandit-log", "version": 3}))
    assert is_store(folder)
    with pytest.raises(InputError, match=r"version 3.*Upgrade"):
        open_store(folder)


@pytest.mark.parametrize("name", sorted(path.name for path in VERSION_1.iterdir()))
def test_a_cut_file_is_noticed(tmp_path, name):
    folder = shutil.copytree(VERSION_1, tmp_path / "log")
    (folder / name).write_bytes((folder / name).read_bytes()[:-4])
    with pytest.raises(InputError, match="is damaged"):
        open_store(folder)


def test_version_2_keeps_all_that_a_log_holds(tmp_path):
    stored = open_store(VERSION_1.with_name("store_v2"))
    save_store(stored, tmp_path / "again")
    for log in (stored, open_store(tmp_path / "again")):
        assert log.arm_features.tolist() == [[1, 2.5], [1, 4]]
        assert (log.times.tolist(), log.clusters.tolist()) == ([1, 2, 3], [0, 1, 0])
        coded = list(RowCoder(log._coding).code({"device": "tv"}))
        assert coded == log.contexts[1].tolist() == [1, 0, 1]
        assert log._catalogue.unshown == {"c": [1, 9]}


@pytest.mark.parametrize("name", ["rewards", "actions", "contexts"])
def test_zeroed_bytes_are_noticed(tmp_path, name):
    save_store(random_log(0), tmp_path / "log")
    file = tmp_path / f"log/{name}.bin"
    file.write_bytes(file.read_bytes()[: (half := file.stat().st_size // 2)] + bytes(half))
    with pytest.raises(InputError, match=f"damaged: {name}.bin has changed"):
        open_store(tmp_path / "log")
