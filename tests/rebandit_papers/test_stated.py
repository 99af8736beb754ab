"""A changed config cannot pass for the paper."""

import copy

import pandas as pd
import pytest
import yaml
from checkouts import ROOT

from rebandit_papers import captions, stated
from rebandit_papers.chou2014.reading import Reading as ChouReading
from rebandit_papers.environments.news import draw_news_model
from rebandit_papers.nicol2014.reading import Reading as NewsReading
from rebandit_papers.yahoo.plan import Source

CONFIG = yaml.safe_load((ROOT / "config/config.yaml").read_text("utf-8"))


def with_value(key, value):
    config = section = copy.deepcopy(CONFIG)
    *path, last = key.split(".")
    for name in path:
        section = section[name]
    section[last] = value
    return config


def test_the_default_config_and_the_default_model_are_what_the_papers_state():
    assert stated.config_departures(CONFIG) == []
    names = ("relevant_features", "noise_sd", "weight_sd", "intercept", "shuffled")
    defaults = dict(zip(names, draw_news_model.__defaults__, strict=True))
    assert stated.SetUp("nicol2014", defaults).reading() == "stated"
    assert stated.portions_set_up(CONFIG["yahoo"]["fig3"]).reading() == "stated"


@pytest.mark.parametrize(
    ("key", "value", "reading"),
    [
        ("chou2014.noise", 0.3, "altered: noise ±0.3"),
        ("chou2014.steps", 300, "altered: T=300"),
        ("chou2014.runs", 50, "altered: 50 runs"),
        ("chou2014.panels", [[10, 10]], "altered: (d, K) in [[10, 10]]"),
        ("chou2014.fig2_panel", [30, 30], "unstated: (d, K) = (30, 30)"),
        ("chou2014.fig2_steps", 50, "unstated: 50 steps in Figure 2"),
        ("chou2014.panels", CONFIG["chou2014"]["panels"][::-1], "unstated: (d, K) = (30, 30)"),
        ("chou2014.grid.eta", [0.5], "altered: η in [0.5]"),
        ("chou2014.ridge", 10, "unstated: λ=10"),
        ("nicol2014.model.intercept", True, "altered: a constant feature"),
        ("nicol2014.model.noise_sd", 0.3, "altered: noise of sd 0.3"),
        ("nicol2014.model.noise_sd", 0.5, "unstated: noise of sd 0.5"),
        ("nicol2014.model.relevant_features", 2, "unstated: m=2"),
        ("nicol2014.model.shuffled", True, "unstated: arms in random order"),
        ("nicol2014.bonus.supp_fig1", "constant", "unstated: α/√n in the supplement"),
        ("nicol2014.alpha", 0.5, "altered: α=0.5"),
        ("nicol2014.jitter", 10, "altered: h=10/√T"),
        ("nicol2014.sizes", [100, 500], "altered: T up to 500"),
    ],
)
def test_each_departure_is_named(key, value, reading):
    (line,) = stated.config_departures(with_value(key, value))
    assert f"({reading})" in line


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("chou2014.grid.eta", [0.95, 0.9, 0.85, 0.8]),
        ("chou2014.ridge", 1),
        ("chou2014.fresh_runs", 7),
        ("nicol2014.model.noise_sd", 0.7071),
        ("seed", 1),
    ],
)
def test_another_spelling_or_a_size_of_our_own_is_no_departure(key, value):
    assert stated.config_departures(with_value(key, value)) == []


def test_a_chosen_reading_names_the_configs_departures_too():
    config = with_value("chou2014.noise", 0.3)
    reading = ChouReading.configured(config["chou2014"]).changed({"start": "linucb", "ridge": 0.1})
    set_up = stated.chou_set_up(reading, config["chou2014"])
    words = "altered: noise ±0.3, LinUCB alone plays each arm once first; unstated: λ=0.1"
    assert set_up.reading() == words
    assert words in captions.chou_caption("fig2", set_up, config)


def test_standard_deviations_keep_to_the_text():
    reading = NewsReading.configured(CONFIG["nicol2014"])
    assert reading.changed({"variances": True}) == reading
    set_up = stated.news_set_up(reading.changed({"variances": False}), CONFIG["nicol2014"])
    assert set_up.reading() == "unstated: noise of sd 0.5, weights of sd 0.2"


def test_a_shorter_test_on_yahoos_files_is_named():
    grid = CONFIG["yahoo"]["full"]["grid"]
    full, short = (Source("files", {}, (50_000, n), grid, {}) for n in (4_000_000, 1000))
    assert stated.tables_set_up(full).reading() == "stated"
    assert "altered: 1,000 testing visits" in captions.ctr_caption("table1", short)


def test_a_point_that_the_data_lacks_is_refused():
    with pytest.raises(KeyError, match="horizon"):
        stated.SetUp("chou2014", {"horizon": 5}).reading()


def test_the_fitted_panel_is_never_called_stated():
    confirmed = pd.read_csv(ROOT / "paper_outputs/search/confirmed.csv")
    figure1 = confirmed.query("paper == 'chou2014' and source == 'Figure 1'")
    assert len(figure1) > 0
    assert figure1["reading"].str.endswith("(d, K) = (30, 30)").all()


def test_no_output_of_another_config_is_called_stated(smoke_run):
    tables = {
        path.relative_to(smoke_run.output("")).as_posix(): pd.read_csv(path)
        for path in smoke_run.output("").glob("*2014/*.csv")
    }
    for name, table in tables.items():
        assert "stated" not in set(table.get("reading", [])), name
    assert tables["chou2014/fig2.csv"]["reading"].str.startswith("altered: T=100, 3 runs").all()
    assert tables["nicol2014/fig2.csv"]["reading"].eq("altered: T up to 2,000").all()
    assert "altered: T=100, 3 runs" in smoke_run.output("chou2014/table3.md").read_text("utf-8")
    claims = pd.read_csv(smoke_run.output("claims.csv"))
    assert set(claims["as_stated"].dropna()) == {"not run"}
