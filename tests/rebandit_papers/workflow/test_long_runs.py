"""The long runs: their records, their targets, and what their simulations depend on."""

import hashlib
import json
import re
from copy import deepcopy

import pytest
import yaml
from checkouts import ROOT

from rebandit._utils.fingerprint import dependencies
from rebandit_papers.long_runs import RESTS_ON, changed_keys, config_behind, write_record

CONFIG = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())
SIMULATIONS = [
    script
    for stage in ("real_data", "search", "study")
    for script in sorted((ROOT / "workflow/scripts" / stage).glob("*.py"))
    if not script.name.startswith(("plot_", "tabulate_"))
]
LOOKS_AND_REGISTRY = re.compile(
    r"presentation/|reporting/|specs/|policies/__init__|rebandit/__init__|/captions|/figure"
    r"|/summar|search/report|protocol_tables"
)


def record_of(table):
    return ROOT / f"paper_outputs/{table}.config.json"


@pytest.mark.parametrize("table", RESTS_ON)
def test_a_committed_table_was_made_under_the_committed_config(table):
    assert changed_keys(table, record_of(table), CONFIG) == []
    recorded = config_behind(table, CONFIG)
    for key in RESTS_ON[table]:
        assert any(f"{each}.".startswith(f"{key}.") for each in recorded), key


@pytest.mark.parametrize(
    ("key", "value", "tables"),
    [
        ("seed", 1, set(RESTS_ON) - {"real_data/open_bandit_ips"}),
        ("real_data.policies.novel", {}, {"real_data/labelled", "real_data/open_bandit"}),
        (
            "real_data.tune_and_test.letter.runs",
            3,
            {"real_data/labelled_policies", "real_data/differences"},
        ),
        ("study.catalogue.items", 3, {"evaluation/catalogue"}),
        ("chou2014.noise", 0.5, {"search/readings"}),
        ("chou2014.extra_policies.mine", {"policy": "lints"}, set()),
        ("nicol2014.logs_per_job", 1, set()),
    ],
)
def test_a_changed_value_is_named_for_the_tables_that_rest_on_it(key, value, tables):
    section = config = deepcopy(CONFIG)
    *parents, last = key.split(".")
    for parent in parents:
        section = section[parent]
    section[last] = value
    for table in RESTS_ON:
        assert changed_keys(table, record_of(table), config) == [key] * (table in tables)


def test_a_record_holds_the_checksums_of_its_logs_and_no_local_path(tmp_path):
    log, record = tmp_path / "random/all/all.csv", tmp_path / "record.json"
    log.parent.mkdir(parents=True)
    log.write_bytes(b"clicks")
    config = deepcopy(CONFIG)
    config["real_data"]["open_bandit"]["folder"] = str(tmp_path)
    write_record(config_behind("real_data/open_bandit", config), record, [log])
    checksums = json.loads(record.read_bytes())["input_sha256"]
    assert checksums == {"random/all/all.csv": hashlib.sha256(b"clicks").hexdigest()}
    assert tmp_path.name not in record.read_text()


@pytest.mark.parametrize("script", SIMULATIONS, ids=lambda script: script.stem)
def test_a_simulation_depends_on_no_look_and_on_no_list_of_policies(script):
    modules = [path.relative_to(ROOT).as_posix() for path in dependencies(script)]
    assert list(filter(LOOKS_AND_REGISTRY.search, modules)) == []


def test_the_long_runs_are_targets_outside_the_default_run(checkout):
    default = checkout.planned()
    for target, rules in {
        "real_data": {"tabulate_open_bandit_ips", "plot_labelled", "tune_and_test_policies"},
        "search": {"screen_readings", "tabulate_search"},
        "evaluation_study": {"evaluate_study_logs", "tabulate_study", "tabulate_catalogue"},
    }.items():
        assert rules <= checkout.planned(target) - default


def test_a_policy_that_the_config_names_is_followed_by_its_own_code(checkout):
    checkout.snakemake("real_data_labelled")
    record = checkout.output("real_data/labelled.config.json")
    assert json.loads(record.read_bytes())["config"]["real_data.labelled.runs"] == 3
    for module, reruns in (("specs/registry.py", False), ("policies/pseudo_reward.py", True)):
        with (checkout.path / "src/rebandit" / module).open("a") as file:
            file.write("EDITED = True\n")
        assert ("replay_labelled" in checkout.planned("real_data_labelled")) == reruns
