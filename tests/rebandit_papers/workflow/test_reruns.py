"""What a run does and does not do again."""

import os
import re

import pytest
from checkouts import ROOT, Checkout, rules_in

from rebandit_papers.workflow.verify import OPTIONAL_FOLDERS

FIG3 = {
    "generate_chou_data",
    "tune_chou_policies",
    "run_chou_policies",
    "tabulate_chou_figure",
    "plot_chou_figure",
}


@pytest.fixture
def finished(smoke_run, tmp_path):
    return smoke_run.copy_to(tmp_path / "moved checkout")


def edit(checkout, module):
    with (checkout.path / "src" / module).open("a") as file:
        file.write("\nEDITED = True\n")


def test_a_fresh_clone_recomputes_every_committed_output(smoke_run):
    written = set(re.findall(r"paper_outputs/([^\s,]+)", " ".join(outputs(smoke_run.first_run))))
    committed = {
        path.relative_to(ROOT / "paper_outputs").as_posix()
        for path in (ROOT / "paper_outputs").rglob("*.*")
        if path.parent.name not in OPTIONAL_FOLDERS
    }
    assert len(committed) > 15
    assert committed - written == set()


def test_the_default_run_leaves_out_the_search_and_the_study(smoke_run):
    assert not rules_in(smoke_run.first_run) & {"screen_readings", "evaluate_study_logs"}


def outputs(printed):
    return re.findall(r"^    output: (.*)", printed, re.MULTILINE)


def test_a_second_run_does_nothing_whatever_comments_and_docstrings_were_added(finished):
    for module in [
        *finished.path.glob("src/**/*.py"),
        *finished.path.glob("workflow/scripts/*.py"),
    ]:
        module.write_text(f'# A comment.\n"""A docstring."""\n{module.read_text("utf-8")}', "utf-8")
    assert "Nothing to be done" in finished.snakemake(cores=8)


@pytest.mark.slow
def test_a_short_name_builds_only_its_figure_even_on_a_fresh_clone(tmp_path):
    clone = Checkout.create(tmp_path / "clone", committed=True)
    printed = clone.snakemake("chou2014_fig3", "--dry-run")
    assert rules_in(printed) == FIG3 | {"chou2014_fig3"}
    assert not re.search("/stated/|fig1|fig2|table3|as_stated", " ".join(outputs(printed)))


def test_a_path_builds_only_its_figure(checkout):
    assert checkout.planned("paper_outputs/chou2014/fig3.pdf") == FIG3


def test_editing_a_policy_reruns_what_depends_on_it(finished):
    edit(finished, "rebandit/policies/ucb.py")
    planned = finished.planned()
    assert {"replay_labelled", "replay_open_bandit", "plot_labelled"} <= planned
    assert not planned & (FIG3 | {"retrieve_open_bandit"})


def test_editing_a_kernel_reruns_the_policies_but_not_the_data(finished):
    edit(finished, "rebandit/kernels/cholesky.py")
    assert finished.planned() & FIG3 == FIG3 - {"generate_chou_data"}


def test_editing_a_config_value_reruns_what_depends_on_it(finished):
    planned = finished.planned(overlay={"chou2014": {"grid": {"eta": [0.8]}}})
    assert planned & FIG3 == FIG3 - {"generate_chou_data"}
    assert "replay_labelled" not in planned


def test_editing_a_plot_or_the_style_reruns_no_simulation(finished):
    edit(finished, "rebandit_papers/chou2014/figures.py")
    assert finished.planned("chou2014_fig3") == {"plot_chou_figure", "chou2014_fig3"}
    edit(finished, "rebandit_papers/presentation/style.py")
    printed = finished.snakemake("--dry-run")
    assert "plot_news_figure" in rules_in(printed)
    assert not re.search(r"results/(?!notebooks/)", " ".join(outputs(printed)))


def test_a_converted_log_follows_the_version_of_the_parser_and_not_its_code(finished):
    edit(finished, "rebandit/readers/yahoo/convert.py")
    assert "convert_yahoo_day" not in finished.planned("chou2014_table1")
    with (finished.path / "src/rebandit/readers/yahoo/version.py").open("a") as file:
        file.write("PARSER_VERSION += 1")
    assert "convert_yahoo_day" in finished.planned("chou2014_table1")


def test_a_raw_input_that_is_replaced_by_an_older_file_reruns_what_reads_it(finished):
    data = finished.path / "resources/labelled"
    (data / "letter.csv.gz").write_bytes((data / "satimage.csv.gz").read_bytes())
    os.utime(data / "letter.csv.gz", (1e9, 1e9))
    assert "replay_labelled" in finished.planned("real_data_labelled")


def test_a_mistyped_config_is_refused_before_any_job(checkout):
    overlay = {"chou2014": {"extra_policies": {"mine": {"policy": "lintz"}}}}
    assert "extra_policies.mine: policy 'lintz'" in checkout.snakemake(overlay=overlay, fails=True)
    assert not (checkout.path / "results").exists()
