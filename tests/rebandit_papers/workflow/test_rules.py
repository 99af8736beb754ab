"""The rules are ordinary ones, and Snakemake's options do to them what its docs say."""

import os
import re
import sys

import pytest
from checkouts import ROOT

from rebandit_papers.workflow.rule_times import rule_times

RULES = {
    text.split(":")[0]: (path.stem, text.split("\n\n\n")[0])
    for path in sorted((ROOT / "workflow/rules").glob("*.smk"))
    for text in re.split(r"(?m)^rule ", path.read_text("utf-8"))[1:]
    if "\n    output:" in text.split("\n\n\n")[0]
}
# These follow the version of the Yahoo parser: converting its logs again takes long.
BY_VERSION = {"convert_yahoo_day", "join_yahoo_days"}
OWN_LOG = {"evaluations": {"mine": {"log": "resources/example_clicks.csv", "policies": ["ucb"]}}}
SHELL_RULE = """
rule count_lines:
    input:
        "resources/example_clicks.csv",
    output:
        "results/lines.txt",
    shell:
        "wc -l < {input} > {output}"
"""


def job_of(rule, printed):
    return re.search(rf"(?m)^(?:local)?rule {rule}:\n(?:    .*\n)+", printed)[0]


def threads_of(rule, printed):
    found = re.search(r"threads: (\d+)", job_of(rule, printed))
    return int(found[1]) if found else 1


@pytest.mark.parametrize("name", RULES)
def test_a_rule_states_its_script_log_benchmark_and_code(name):
    _, text = RULES[name]
    script = re.search(rf'script:\n +"\.\./scripts/(\w+/{name})\.py"', text)[1]
    assert "start_log(snakemake)" in (ROOT / f"workflow/scripts/{script}.py").read_text("utf-8")
    assert re.search(rf'log:\n +"results/logs/{name}/.*\.log"', text)
    assert re.search(rf'benchmark:\n +"results/benchmarks/{name}/.*\.tsv"', text)
    assert ("PARSER_VERSION" if name in BY_VERSION else f'code_of("{script}"') in text


def test_every_script_has_its_rule():
    assert {path.stem for path in ROOT.glob("workflow/scripts/*/*.py")} == set(RULES)


def test_a_job_that_reads_a_raw_input_follows_its_content(smoke_run):
    jobs = re.findall(r"(?m)^(?:local)?rule (\w+):\n    input: .*resources/", smoke_run.first_run)
    assert len(set(jobs)) > 10
    # The table of times only waits for its inputs.
    readers = set(jobs) & set(RULES) - {"tabulate_rule_times"}
    assert [name for name in readers if "content_of(" not in RULES[name][1]] == []


def test_every_job_leaves_a_log_and_a_benchmark(smoke_run):
    jobs = re.findall(r"    log: (.*)\n.*\n    benchmark: (.*)", smoke_run.first_run)
    assert len(jobs) > 80
    for log, benchmark in jobs:
        assert "params: {" in (smoke_run.path / log).read_text("utf-8")
        assert float((smoke_run.path / benchmark).read_text().splitlines()[1].split()[0]) > 0


def test_the_table_of_times_counts_each_job_of_this_workflow_once(tmp_path):
    (tmp_path / "tune").mkdir()
    for name, seconds, written in (("earlier", 50, 1e9), ("one", 2, 2e9), ("other", 3, 2e9)):
        (tmp_path / f"tune/{name}.tsv").write_text(f"s\tmax_rss\n{seconds}\t100\n")
        os.utime(tmp_path / f"tune/{name}.tsv", (written, written))
    table = rule_times(tmp_path, ["tune"], since=1.5e9)
    assert table[["jobs", "seconds", "longest"]].to_numpy().tolist() == [[2, 5, 3]]


def test_lint_finds_only_the_missing_conda_environments(checkout):
    printed = checkout.run([sys.executable, "-m", "snakemake", "--lint"], fails=True)
    titles = set(re.findall(r"(?m)^ +\* (.*):$", printed))
    assert titles == {"Specify a conda environment or container for each rule."}


def test_a_plain_shell_rule_works(checkout):
    with (checkout.path / "workflow/rules/audit.smk").open("a") as file:
        file.write(SHELL_RULE)
    checkout.snakemake("count_lines")
    assert (checkout.path / "results/lines.txt").read_text().strip() == "5001"


@pytest.mark.parametrize(
    ("options", "timing", "evaluating"),
    [
        ("--cores 1", 1, 1),
        ("--cores 64", 64, 8),
        ("--cores 64 --set-threads time_chou_claims=3 evaluate_own_log=20", 3, 20),
    ],
)
def test_threads_follow_the_options(checkout, options, timing, evaluating):
    arguments = checkout.arguments("time_chou_claims", "evaluations", overlay=OWN_LOG)[:-2]
    printed = checkout.run([sys.executable, "-m", "snakemake", *arguments, *options.split(), "-n"])
    assert threads_of("time_chou_claims", printed) == timing
    assert threads_of("evaluate_own_log", printed) == evaluating


def test_one_job_at_a_time_means_one_core(checkout):
    target = "results/chou2014/stated/d10_K10/data.npz"
    arguments = checkout.arguments(target)[:-2]
    assert "Provided cores: 1 " in checkout.run(
        [sys.executable, "-m", "snakemake", *arguments, "-j1"]
    )


def test_on_a_cluster_a_timing_keeps_its_node_whatever_else_is_set(checkout):
    arguments = checkout.arguments("time_chou_claims")[:-2]
    options = [
        "--profile",
        "profiles/slurm",
        "-n",
        "--set-resources",
        "time_chou_claims:runtime=120",
    ]
    printed = checkout.run([sys.executable, "-m", "snakemake", *arguments, *options])
    for resource in ("--exclusive", "cpus_per_task=1", "runtime=120", "mem_mb=1000"):
        assert resource in job_of("time_chou_claims", printed)


def test_tables_figures_and_reports_stay_off_the_cluster():
    verbs = ("plot_", "present_", "tabulate_")
    shown = [text for name, (_, text) in RULES.items() if name.startswith(verbs)]
    assert len(shown) > 15
    assert all("localrule: True" in text for text in shown)
