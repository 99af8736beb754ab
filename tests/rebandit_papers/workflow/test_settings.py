"""What a config is refused for."""

import sys

import pytest
import yaml
from checkouts import ROOT
from snakemake.utils import update_config, validate
from snakemake_interface_common.exceptions import WorkflowError

from rebandit.errors import InputError
from rebandit_papers.chou2014.series import SERIES, series_policy
from rebandit_papers.estimators import parse_estimator
from rebandit_papers.workflow.user_entries import entry_problems

OWN = """
def two(policy, log): ...
def nothing(policy, log, seed): ...
def failing(policy, log, seed): return 1 / 0
"""
TRIED = {"environments": ["news"], "policies": ["ucb"]}


@pytest.fixture(autouse=True)
def own_module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "mine.py").write_text(OWN)


def problems(overlay):
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text("utf-8"))
    update_config(config, overlay)
    try:
        validate(config, str(ROOT / "workflow/schemas/config.yaml"), set_default=False)
    except WorkflowError as error:
        return [f"{error.__context__.json_path}: {error.__context__.message}"]
    return entry_problems(config)


def extra(name="x", **entry):
    return {"chou2014": {"extra_policies": {name: entry}}}


def estimator(reference, name="x"):
    return {"nicol2014": {"extra_estimators": {name: reference}}}


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ({"sed": 1}, "'sed' was unexpected"),
        ({"chou2014": {"grid": {"alpah": [1]}}}, "'alpah' was unexpected"),
        ({"chou2014": {"runs": "ten"}}, "chou2014.runs: 'ten' is not of type 'integer'"),
        ({"real_data": {"policies": {"ucb": {"beta": 1}}}}, "ucb has no setting 'beta'"),
        ({"real_data": {"policies": {"ucb": {"alpha": -1}}}}, "policies.ucb: alpha must be"),
        ({"real_data": {"policies": {"ubc": {}}}}, "real_data.policies.ubc: policy must be"),
        ({"search": {"chou2014": {"space": {"law": ["cube"]}}}}, "'cube' is not one of"),
        ({"chou2014": {"chosen": {"table": {"lwa": "ball"}}}}, "'lwa' was unexpected"),
        (extra(policy="lintz"), "there is no such policy"),
        (extra(policy="lints", grid={"beta": [1]}), "lints has no setting 'beta'"),
        (extra(policy="lints", grid={"alpha": 1}), "grid.alpha: 1 is not of type 'array'"),
        (extra(policy="mine:Absent"), "defines no Absent"),
        (extra("../up", policy="lints"), "does not match"),
        *((extra(name, policy="lints"), "should not be valid") for name in [*SERIES, "oracle"]),
        ({"experiments": {"x": {"policies": ["ucb"]}}}, "'environments' is a required"),
        ({"experiments": {"../x": TRIED}}, "does not match"),
        ({"experiments": {"x": TRIED | {"runs": 1}}}, "1 is less than the minimum of 2"),
        ({"experiments": {"x": TRIED | {"policies": [{"ucb": "alpha=1"}]}}}, "x.policies[0]"),
        (estimator("estimate"), "or write mymodule:estimate"),
        (estimator("absent:estimate"), "no module absent"),
        (estimator("mine:two"), "must be a function (policy, log, seed)"),
        (estimator("mine:nothing", "replay"), "'replay' should not be valid"),
    ],
)
def test_a_mistake_is_named(overlay, message):
    (problem,) = problems(overlay)
    assert message in problem


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nothing", "a finite number, or .*, not None"),
        ("failing", "line 4: your estimator raised Zero"),
    ],
)
def test_an_estimator_that_gives_no_number_is_one_message(name, message):
    with pytest.raises(InputError, match=message):
        parse_estimator(f"mine:{name}", None)(None, 0)


def test_an_unknown_series_is_not_taken_for_linucb():
    with pytest.raises(InputError, match="lints"):
        series_policy("lints", {"alpha": 1}, None)
