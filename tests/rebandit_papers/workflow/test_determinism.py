"""The same outputs on any number of cores, and after any interruption."""

import fcntl
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd

# One of each stage's, since the whole run on one core takes minutes.
TARGETS = (
    "chou2014_fig3",
    "chou2014_table1",
    "chou2014_theory_checks",
    "nicol2014_drift",
    "nicol2014_fig2_as_chosen",
    "provenance",
)


def make_reproduce(checkout, cores):
    """With the environment inside the checkout, as `make` has it, so its path holds a space too."""
    (checkout.path / ".venv").symlink_to(sys.prefix)
    configs = checkout.arguments(*TARGETS)[:-2]
    return [
        "make",
        "reproduce",
        f"PYTHON={checkout.path}/.venv/bin/python",
        f"CORES={cores}",
        f"ARGS={shlex.join(configs)}",
    ]


def test_a_killed_run_on_one_core_resumes_to_the_outputs_of_four(checkout, smoke_run):
    command = make_reproduce(checkout, cores=1)
    kill_in_mid_run(checkout, command)
    assert list((checkout.path / ".snakemake/locks").iterdir())
    checkout.run(command)
    compared = [
        path.relative_to(checkout.output(""))
        for path in checkout.output("").rglob("*.*")
        if "times" not in path.name
    ]
    assert {".csv", ".pdf", ".png", ".md", ".tex"} <= {path.suffix for path in compared}
    differing = [
        str(path)
        for path in compared
        if checkout.output(path).read_bytes() != smoke_run.output(path).read_bytes()
    ]
    assert differing == []


def kill_in_mid_run(checkout, command):
    with subprocess.Popen(
        command,
        cwd=checkout.path,
        env=checkout.environment(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as run:
        try:
            while not is_in_mid_run(checkout):
                assert run.poll() is None
                time.sleep(0.02)
            assert "already running" in checkout.run(command, fails=True)
        finally:
            os.killpg(run.pid, signal.SIGKILL)
    # Only `make` has been waited for, and on a busy machine Snakemake may outlive it for long.
    with (checkout.path / ".snakemake/alive").open() as alive:
        fcntl.flock(alive, fcntl.LOCK_EX)


def is_in_mid_run(checkout):
    return any(checkout.path.glob("results/benchmarks/*/*.tsv"))


def test_figures_carry_no_timestamp(smoke_run):
    figures = [path for path in smoke_run.output("").rglob("*") if path.suffix in (".pdf", ".png")]
    assert len(figures) >= 10
    for path in figures:
        assert not any(
            mark in path.read_bytes() for mark in (b"CreationDate", b"tIME", b"Creation Time")
        )


def test_a_config_key_points_the_same_rules_at_the_full_open_bandit_set(
    smoke_run, checkout, tmp_path
):
    full = tmp_path / "full set"
    shutil.copytree(smoke_run.path / "results/open_bandit", full)
    men = full / "random/men/men.csv"
    men.write_text("".join(men.read_text().splitlines(keepends=True)[:5001]))
    overlay = {"real_data": {"open_bandit": {"folder": str(full)}}}
    assert "retrieve_open_bandit" not in checkout.snakemake(
        "real_data_open_bandit", cores=2, overlay=overlay
    )
    table = pd.read_csv(checkout.output("real_data/open_bandit.csv")).query("series == 'log'")
    assert table["accepted"].tolist() == [10_000, 5_000, 10_000]
    assert set(table["data"]) == {"Open Bandit Dataset"}


def test_the_sample_has_its_known_clicks_and_is_called_too_small(smoke_run):
    table = pd.read_csv(smoke_run.output("real_data/open_bandit.csv")).query("series == 'log'")
    assert table[["arms", "clicks"]].to_numpy().tolist() == [[80, 38], [34, 46], [46, 46]]
    assert "too small to rank" in smoke_run.output("real_data/open_bandit.md").read_text()
