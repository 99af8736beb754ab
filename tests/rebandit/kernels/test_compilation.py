import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rebandit as rb

pytestmark = pytest.mark.slow

PACKAGE = Path(rb.__file__).parent
COUNT_COMPILATIONS = """
import numpy as np
from numba.core import event
import rebandit as rb
with event.install_recorder("numba:compile") as recorded:
    rewards = np.tile([0.5, 0.6], (3, 1))
    last = rb.simulate(rb.UCB(alpha=0), np.ones((3, 1)), rewards).actions[-1]
print(len(recorded.buffer) > 0, last)
"""
EDIT_AFTER_IMPORT = """
import os, time
from rebandit.kernels import cache, ties
print(cache.kernel_folder("loop", ties.__name__) is None)
os.utime(ties.__file__, (time.time(), time.time()))
print(cache.kernel_folder("loop", ties.__name__) is None)
"""
EVERY_LOOP = """
import warnings
import rebandit as rb
from problems import POLICIES, changing_pools, linear_problem, logged
warnings.simplefilter("ignore")
contexts, rewards = linear_problem(30, 6, 10)
pools = changing_pools(30, 10, 10)
log = logged(contexts, rewards, pools)
for policy in POLICIES:
    print(rb.simulate(policy, contexts, rewards, pools=pools).actions.tolist())
    print(rb.replay(policy, log).accepted, rb.bred(policy, log, 1, 0.1, trust="all").value)
"""


def run(program, source=PACKAGE.parent, **variables):
    path = os.pathsep.join([str(source), str(Path(__file__).parents[2])])
    environment = {**os.environ, "PYTHONPATH": path, **variables}
    command = [sys.executable, "-c", program]
    return subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


@pytest.fixture
def source(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "src/rebandit")
    return tmp_path / "src"


def test_a_second_process_compiles_nothing_until_the_meaning_of_a_callee_changes(source, tmp_path):
    cache = {"REBANDIT_CACHE_DIR": str(tmp_path / "cache")}
    assert run(COUNT_COMPILATIONS, source, **cache) == "True 1\n"
    for module in source.rglob("*.py"):
        text = module.read_text("utf-8").replace("\n) -> None:\n", '\n) -> None:\n    """New."""\n')
        module.write_text(f'# A comment.\n"""A docstring."""\n{text}', "utf-8")
    assert run(COUNT_COMPILATIONS, source, **cache) == "False 1\n"
    assert not list(source.rglob("*.nbi"))
    ties = source / "rebandit/kernels/ties.py"
    ties.write_text(ties.read_text().replace("TOLERANCE = 1e-10", "TOLERANCE = 0.5"))
    assert run(COUNT_COMPILATIONS, source, **cache) == "True 0\n"


def test_code_that_was_edited_after_its_import_is_not_cached_under_the_new_key(source, tmp_path):
    cache = {"REBANDIT_CACHE_DIR": str(tmp_path / "cache")}
    assert run(EDIT_AFTER_IMPORT, source, **cache) == "False\nTrue\n"


def test_another_kind_of_processor_gets_a_cache_of_its_own(tmp_path):
    cache = {"REBANDIT_CACHE_DIR": str(tmp_path)}
    for processor in ({}, {"NUMBA_CPU_NAME": "generic"}):
        assert run(COUNT_COMPILATIONS, **cache, **processor) == "True 1\n"
    assert len(list((tmp_path / "kernels").iterdir())) == 2


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert run(COUNT_COMPILATIONS, REBANDIT_CACHE_DIR=str(tmp_path / "file/cache")) == "True 1\n"


def test_the_kernels_decide_alike_with_the_jit_off_where_every_index_is_checked():
    assert run(EVERY_LOOP, NUMBA_DISABLE_JIT="1") == run(EVERY_LOOP)


@pytest.mark.parametrize(("kept", "moved"), [(0, False), (0.5, True)])
def test_a_damaged_cache_is_compiled_again(tmp_path, kept, moved):
    cache = {"REBANDIT_CACHE_DIR": str(tmp_path / "ours")}
    cache |= {"NUMBA_CACHE_DIR": str(tmp_path / "numba")} if moved else {}
    run(COUNT_COMPILATIONS, **cache)
    for file in tmp_path.rglob("*.nb?"):
        size = file.stat().st_size
        file.write_bytes(file.read_bytes()[: int(kept * size)].ljust(size * bool(kept), b"\0"))
    assert [run(COUNT_COMPILATIONS, **cache) for _ in range(2)] == ["True 1\n", "False 1\n"]


def test_a_full_disk_costs_only_the_cache(tmp_path):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"
    assert run(full + COUNT_COMPILATIONS, REBANDIT_CACHE_DIR=str(tmp_path)) == "True 1\n"
