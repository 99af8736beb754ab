"""The examples of docs/extending.md, in copies of the project."""

import re
import shlex
import shutil
import sys

import pandas as pd
import yaml
from checkouts import ROOT, rules_in

PAGE = (ROOT / "docs/extending.md").read_text("utf-8")
FILES = dict(re.findall(r"```(?:python|snakemake)\n# (\S+)\n(.*?)```", PAGE, re.DOTALL))
CONFIG = yaml.safe_load(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
TARGETS = shlex.split(re.search(r"snakemake --cores 8 (.*) --configfile", PAGE)[1])


def follow_recipes(checkout, *folders):
    for name, text in FILES.items():
        if name.startswith(folders):
            with (checkout.path / name).open("a", encoding="utf-8") as file:
                file.write(text)


def test_own_work_joins_the_results_from_the_config_alone(smoke_run, tmp_path):
    copy = smoke_run.copy_to(tmp_path / "copy")
    (copy.path / "mine.py").write_text("import helper\n" + FILES["mine.py"])
    (copy.path / "helper.py").touch()
    # The paper's own policy as an extra, which must then be tuned and run to the same numbers.
    again = {"again": {"policy": "linucb", "grid": {"alpha": [0.0, 0.4]}}}
    again["listed"] = {"policy": "linucb:alpha=[0.0,0.4]"}
    config = CONFIG | {"chou2014": {"extra_policies": CONFIG["chou2014"]["extra_policies"] | again}}
    ran = rules_in(copy.snakemake(*TARGETS, "claims", cores=2, overlay=config))
    assert not ran & {"tune_chou_policies", "run_chou_policies", "estimate_news_ctr"}

    for name in ("fig3_as_stated", "table3"):
        table = pd.read_csv(copy.output(f"chou2014/{name}.csv"), index_col="series")
        assert {"thompson", "perceptrons"} <= set(table.index)
        ours, theirs = (table.loc[[each], ["value", "fresh_value"]] for each in ("again", "linucb"))
        assert ours.to_numpy().tolist() == theirs.to_numpy().tolist()
        assert table.loc[["listed"], "value"].tolist() == theirs["value"].tolist()
    assert re.search(r"perceptrons .*rate=0\.[15]", copy.output("chou2014/table3.md").read_text())
    errors = pd.read_csv(copy.output("nicol2014/fig2.csv"), index_col="series")
    assert errors.loc["narrow", "T"].tolist() == errors.loc["replay", "T"].tolist()
    assert errors.loc["narrow", "value"].between(0, 0.5).all()
    assert copy.output("claims.csv").read_bytes() == smoke_run.output("claims.csv").read_bytes()

    (copy.path / "helper.py").write_text("EDITED = True")
    printed = copy.snakemake(*TARGETS, "--dry-run", overlay=config)
    assert set(re.findall(r"wildcards: .*extra=(\w+)", printed)) == {"perceptrons", "narrow"}


def test_a_built_in_policy_takes_a_file_a_line_and_a_twin(checkout):
    shutil.copytree(ROOT / "tests", checkout.path / "tests")
    follow_recipes(checkout, "src/", "tests/")
    tests = ["tests/rebandit/policies/test_twins.py", "-k", "RoundRobin and not pickling"]
    assert "8 passed" in checkout.run([sys.executable, "-m", "pytest", *tests])
    assert "roundrobin" in checkout.run([sys.executable, "-m", "rebandit", "evaluate", "--help"])


def test_a_figure_takes_a_rule_and_a_script(smoke_run, tmp_path):
    copy = smoke_run.copy_to(tmp_path / "copy")
    follow_recipes(copy, "workflow/")
    assert rules_in(copy.snakemake("chou2014_regret")) == {"plot_chou_regret", "chou2014_regret"}
    assert pd.read_csv(copy.output("chou2014/regret.csv"))["value"].between(0, 1).all()
    assert copy.output("chou2014/regret.png").stat().st_size > 10_000


def test_a_log_format_takes_a_module_and_an_entry(checkout):
    follow_recipes(checkout, "src/rebandit/readers/")
    formats = checkout.path / "src/rebandit/readers/formats.py"
    entry = re.search(r"`(TableFormat\(.*\))`", PAGE)[1]
    added = rf"from rebandit.readers import feather\n\g<0>    {entry},\n"
    formats.write_text(re.sub(r"(?m)^FORMATS\b.*\n", added, formats.read_text("utf-8")), "utf-8")
    pd.read_csv(ROOT / "resources/example_clicks.csv").to_feather(checkout.path / "log.feather")
    program = "import rebandit as rb; print(len(rb.read_log('log.feather')))"
    assert checkout.run([sys.executable, "-c", program]).split() == ["5000"]
