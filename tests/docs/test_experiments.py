"""The examples of docs/experiments.md and the README, through the workflow at a small size."""

import os
import re
import shutil

import pandas as pd
import yaml
from checkouts import ROOT, rules_in

PAGE = (ROOT / "docs/experiments.md").read_text("utf-8")
FILES = dict(re.findall(r"```(?:python|yaml)\n# (\S+)\n(.*?)```", PAGE, re.DOTALL))
OFFLINE = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[-1])["experiments"]
EXAMPLE = yaml.safe_load(FILES["examples/square_cb.yaml"])["experiments"]["square_cb"]
SMALL = {"steps": 150, "runs": 3, "tuning_runs": 2}
SECOND_ENVIRONMENT = """

def priced(steps, rng):
    return np.ones((steps, 1)), rng.random((steps, 2)) * np.loadtxt("prices.txt")
"""


def jobs_in(printed):
    """The starts of the environment, the policy and any estimator of each job."""
    lines = re.findall(r"wildcards: experiment=\w+, (.*)", printed)
    return sorted(" ".join(re.findall(r"=([a-z]+(?:_[a-z]+)?)", line)) for line in lines)


def test_the_docs_show_the_files_that_are_shipped():
    for name in ("examples/square_cb.py", "examples/square_cb.yaml"):
        assert FILES[name] == (ROOT / name).read_text("utf-8")
    assert FILES["examples/square_cb.yaml"] in (ROOT / "README.md").read_text("utf-8")


def test_the_example_runs_alike_on_any_cores_and_a_new_policy_moves_nothing(checkout):
    entry, folder = EXAMPLE | SMALL, checkout.path / "results/experiments/x"
    checkout.snakemake("experiments", cores=2, overlay={"experiments": {"x": entry}})
    assert not (checkout.path / "paper_outputs").exists()
    before = pd.read_csv(folder / "summary.csv")
    assert before["policy"].tolist() == 2 * entry["policies"]
    assert before["chosen"].str.fullmatch(r"[^[]+=[\d.]+").all()
    assert len(pd.read_csv(folder / "settings.csv")) == 2 * (4 + 8 + 4)
    assert "SquareCB" in (folder / "experiment.html").read_text("utf-8")

    shutil.rmtree(next(folder.glob("runs/letter*")))
    entry["policies"] = [entry["policies"][0], "uniform", *entry["policies"][1:]]
    printed = checkout.snakemake("experiments", cores=1, overlay={"experiments": {"x": entry}})
    assert [job for job in jobs_in(printed) if "letter" not in job] == ["chou_d uniform"]
    after = pd.read_csv(folder / "summary.csv").query("policy != 'uniform'")
    same = before.columns.drop(["low", "high", "verdict"])
    assert after[same].to_numpy().tolist() == before[same].to_numpy().tolist()


def test_estimators_are_scored_and_an_edit_reruns_only_what_it_touches(checkout):
    module, prices = checkout.path / "mymodule.py", checkout.path / "prices.txt"
    module.write_text(FILES["mymodule.py"] + SECOND_ENVIRONMENT)
    prices.write_text("1 2")
    entry = OFFLINE["offline"] | SMALL | {"environments": ["mymodule:shop"], "policies": ["linucb"]}
    other = {"environments": ["mymodule:priced"], "policies": ["ucb"], **SMALL}
    overlay = {"experiments": {"x": entry, "y": other}}
    checkout.snakemake("experiments", cores=2, overlay=overlay)
    table = pd.read_csv(checkout.path / "results/experiments/x/estimators.csv")
    assert table["estimator"].tolist() == entry["estimators"]
    assert table["coverage"].notna().tolist() == [False, False, True, True]
    assert table["error"].between(0.001, 0.2).all()

    module.write_text(module.read_text().replace("1.96", "2.58"))
    prices.write_text("1 3")
    os.utime(module, (1e9, 1e9))
    planned = jobs_in(checkout.snakemake("experiments", "--dry-run", overlay=overlay))
    assert planned == ["mymodule_priced ucb", "mymodule_shop linucb mymodule_estimate"]

    entry["policies"].append("linucb:alpah=1")
    printed = checkout.snakemake("experiments", overlay=overlay, fails=True)
    assert "experiments.x: policy 'linucb:alpah=1': linucb has no setting" in printed
    assert not rules_in(printed)
