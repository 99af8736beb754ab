"""What a run does and does not do again."""

import os
import re
import shutil

import pytest
from checkouts import ROOT, Checkout, rules_in

LONG_RUNS = ("evaluation", "real_data", "search")
FIG3 = {"generate_chou_data", "tune_chou_policies", "run_chou_policies", "plot_chou_figure"}
# The rules of the default run that generate data or run a policy.
SIMULATION = re.compile(
    r"(generate|simulate|convert|join|tune|run|trace|replay|estimate|find|sweep|fit|time|compile)_"
    r"|score_yahoo|pick_news"
)
NEW_POLICY = """
from rebandit.policies.uniform import Uniform


class Novel(Uniform):
    pass
"""


@pytest.fixture
def finished(smoke_run, tmp_path):
    return smoke_run.copy_to(tmp_path / "moved checkout")


@pytest.fixture
def clone(tmp_path):
    """A fresh clone whose committed outputs happen to be its newest files."""
    clone = Checkout.create(tmp_path / "clone", committed=True)
    for path in clone.output("").rglob("*.*"):
        path.touch()
    return clone


def edit(checkout, *patterns):
    for pattern in patterns:
        modules = list(checkout.path.glob(f"src/{pattern}"))
        assert modules, pattern
        for module in modules:
            with module.open("a") as file:
                file.write("\nEDITED = True\n")


def simulations(rules):
    return set(filter(SIMULATION.match, rules))


def outputs(printed):
    return " ".join(re.findall(r"^    output: (.*)", printed, re.MULTILINE))


def committed(long):
    paths = (path.relative_to(ROOT) for path in (ROOT / "paper_outputs").rglob("*.*"))
    return {path.as_posix() for path in paths if (path.parent.name in LONG_RUNS) == long}


def written(printed):
    return set(re.findall(r"paper_outputs/[^\s,]+", outputs(printed)))


@pytest.mark.slow
def test_on_a_fresh_clone_the_default_run_is_both_papers_and_needs_no_download(clone):
    printed = clone.snakemake("--dry-run")
    assert written(printed) == committed(long=False)
    assert "open_bandit" not in outputs(printed)


@pytest.mark.slow
def test_everything_makes_every_committed_output(clone):
    assert written(clone.snakemake("everything", "-n")) == committed(False) | committed(True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("chou2014_fig3", "chou2014/fig3.pdf"),
        ("claims", "claims.md"),
        ("real_data_labelled", "real_data/labelled.csv"),
    ],
)
def test_on_a_fresh_clone_a_path_does_what_its_short_name_does(clone, name, path):
    by_path = clone.planned(f"paper_outputs/{path}")
    assert simulations(by_path)
    assert by_path | {name} == clone.planned(name)


@pytest.mark.slow
def test_a_short_name_builds_only_its_figure(clone):
    printed = clone.snakemake("chou2014_fig3", "--dry-run")
    assert rules_in(printed) == FIG3 | {"chou2014_fig3"}
    assert not re.search("/stated/|fig1|fig2|table3|as_stated", outputs(printed))


def test_a_path_is_made_again_once_the_intermediates_are_deleted(finished):
    shutil.rmtree(finished.path / "results")
    assert finished.planned("paper_outputs/chou2014/fig3.pdf") == FIG3


def test_a_second_run_does_nothing_whatever_comments_and_docstrings_were_added(finished):
    for module in finished.path.glob("src/**/*.py"):
        module.write_text(f'# A comment.\n"""A docstring."""\n{module.read_text("utf-8")}', "utf-8")
    assert "Nothing to be done" in finished.snakemake(cores=8)


def test_editing_a_policy_reruns_what_depends_on_it(finished):
    edit(finished, "rebandit/policies/ucb.py")
    planned = finished.planned()
    assert {"estimate_news_ctr", "score_yahoo_portions", "plot_news_figure"} <= planned
    assert not planned & FIG3


def test_editing_a_kernel_reruns_the_policies_but_not_the_data(finished):
    edit(finished, "rebandit/kernels/cholesky.py")
    assert finished.planned() & FIG3 == FIG3 - {"generate_chou_data"}


def test_editing_a_config_value_reruns_what_depends_on_it(finished):
    planned = finished.planned(overlay={"chou2014": {"grid": {"eta": [0.8]}}})
    assert planned & FIG3 == FIG3 - {"generate_chou_data"}
    assert "estimate_news_ctr" not in planned


def test_a_change_to_the_look_of_figures_or_tables_reruns_no_simulation(finished):
    edit(finished, "rebandit_papers/chou2014/figures.py")
    assert finished.planned("chou2014_fig3") == {"plot_chou_figure", "chou2014_fig3"}
    edit(finished, "rebandit_papers/presentation/*.py", "rebandit_papers/*/*figure*s.py")
    edit(finished, "rebandit_papers/*/summaries.py")
    planned = finished.planned("all", "real_data")
    assert {"plot_news_figure", "tabulate_chou_table3"} <= planned
    assert simulations(planned) == set()


def test_a_change_to_a_reader_or_to_the_report_reruns_nothing_of_the_papers(finished):
    readers = ("[!_]*.py", "tables/*.py", "vw/*.py", "yahoo/convert.py", "yahoo/[ds]*.py")
    edit(finished, *(f"rebandit/readers/{each}" for each in readers), "rebandit/reporting/*.py")
    assert "Nothing to be done" in finished.snakemake("--dry-run")


def test_a_change_to_the_checks_of_a_log_reruns_only_what_calls_evaluate(finished):
    edit(finished, "rebandit/diagnostics/*.py")
    planned = finished.planned()
    assert "evaluate_drift_logs" in planned
    assert simulations(planned) == set()


def test_a_new_built_in_policy_reruns_nothing(finished):
    (finished.path / "src/rebandit/policies/novel.py").write_text(NEW_POLICY)
    with (finished.path / "src/rebandit/__init__.pyi").open("a") as file:
        file.write("from .policies.novel import Novel as Novel\n")
    assert "Nothing to be done" in finished.snakemake("all", "real_data", "--dry-run")


def test_a_converted_log_follows_the_version_of_the_parser(finished):
    with (finished.path / "src/rebandit/readers/yahoo/version.py").open("a") as file:
        file.write("PARSER_VERSION += 1")
    assert "convert_yahoo_day" in finished.planned("chou2014_table1")


def test_a_raw_input_that_is_replaced_by_an_older_file_reruns_what_reads_it(finished):
    published = finished.path / "resources/published/chou2014_fig3.csv"
    published.write_text(published.read_text().replace("0.1", "0.2"))
    os.utime(published, (1e9, 1e9))
    assert finished.planned("chou2014_fig3") == {"plot_chou_figure", "chou2014_fig3"}


def test_the_audit_waits_for_a_long_run_that_was_asked_for_with_it(finished):
    overlay = {"real_data": {"tune_and_test": {"letter": {"runs": 3}}}}
    printed = finished.snakemake("claims", "real_data", cores=8, overlay=overlay)
    order = re.findall(r"(?m)^(?:local)?rule (\w+):", printed)
    assert order.index("tabulate_tested_policies") < order.index("audit_claims")
    assert "Nothing to be done" in finished.snakemake("claims", overlay=overlay)


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ({"chou2014": {"extra_policies": {"mine": {"policy": "lintz"}}}}, "mine: policy 'lintz'"),
        ({"chou2014": {"grid": {"alpah": [1]}}}, "chou2014.grid: Additional properties"),
    ],
)
def test_a_mistyped_config_is_refused_briefly_before_any_job(checkout, overlay, message):
    printed = checkout.snakemake(overlay=overlay, fails=True)
    assert message in printed
    assert len(printed.splitlines()) < 10
    assert not (checkout.path / "results").exists()
