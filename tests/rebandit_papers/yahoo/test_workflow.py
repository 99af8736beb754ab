"""Both routes of the Yahoo stage, through the real Snakefile."""

import gzip

import pandas as pd
import pytest

from rebandit import LinUCB
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.readers.yahoo.cached import read_yahoo
from rebandit_papers.environments.front_page import FrontPage
from rebandit_papers.yahoo.plan import STAND_IN
from rebandit_papers.yahoo.write import write_yahoo

FULL = {
    "tuning_visits": 500,
    "testing_visits": 2000,
    "grid": {"alpha": [0.3], "beta": [0.2], "eta": [0.9]},
}


def daily_files(folder, dataset):
    page = FrontPage(dataset, visits=3000, n_portions=5, seed=1)
    for day, span in enumerate([(0, 1700), (1700, 3000)], start=1):
        write_yahoo(page.logs(*span), page.kind, folder / f"{page.kind.stem}.2011100{day}.gz")
    return folder


def test_every_output_of_the_stand_in_says_so(smoke_run):
    tables = list(smoke_run.output("chou2014").glob("table[1245]*"))
    assert len(tables) == 4 * 2 * 3
    for path in [*tables, *smoke_run.output("nicol2014").glob("fig3*.csv")]:
        assert STAND_IN in path.read_text("utf-8"), path.name
    for number in (1, 2, 4, 5):
        table = pd.read_csv(smoke_run.output(f"chou2014/table{number}.csv"))
        assert table["ctr_online"].between(0, 1).all()


@pytest.mark.parametrize(("dataset", "name"), [("r6a", "table1"), ("r6b", "table2")])
def test_real_files_go_through_the_same_rules(checkout, tmp_path, dataset, name):
    folder = daily_files(tmp_path / f"my {dataset}", dataset)
    overlay = {"yahoo": {dataset: str(folder), "full": FULL}}
    tables = [f"paper_outputs/chou2014/{name}.csv"]
    if dataset == "r6b":
        tables.append("paper_outputs/nicol2014/fig3.csv")
    assert "simulate_yahoo_day" not in checkout.snakemake(*tables, cores=2, overlay=overlay)

    table = pd.read_csv(checkout.output(f"chou2014/{name}.csv"), index_col="series")
    assert set(table["data"]) == {f"Yahoo {dataset.upper()} files"}
    assert table["ctr_online"].isna().all()
    assert "stand-in" not in checkout.output(f"chou2014/{name}.md").read_text("utf-8")
    log = read_yahoo(folder, cache=tmp_path / "cache")
    for stage, visits in {"tuning": log[:500], "testing": log[500:2500]}.items():
        tally = tally_replay(LinUCB(0.3), visits, seed=0)
        assert table.loc["linucb", f"accepted_{stage}"] == tally.accepted
        assert table.loc["linucb", f"ctr_{stage}"] == pytest.approx(tally.rewarded / tally.accepted)
    if dataset == "r6b":
        # The portion that spans both days is one, and those after the testing set count too.
        marks = pd.read_csv(checkout.output("nicol2014/fig3_marks.csv"))
        sizes = marks.groupby("portion")["size"].first()
        assert (len(sizes), sizes.sum()) == (5, 3000)


def test_a_cut_day_stops_the_workflow_and_leaves_no_store(checkout, tmp_path):
    folder = daily_files(tmp_path / "r6a", "r6a")
    first = min(folder.iterdir())
    first.write_bytes(gzip.compress(gzip.decompress(first.read_bytes()))[:-4])
    store = f"results/yahoo/r6a/days/{first.stem}"
    printed = checkout.snakemake(store, overlay={"yahoo": {"r6a": str(folder)}}, fails=True)
    assert f"{first.name}: the archive is truncated" in printed
    assert not list(checkout.path.glob("results/yahoo/r6a/days/*"))


def test_the_wrong_folder_is_refused_before_any_job(checkout, tmp_path):
    overlay = {"yahoo": {"r6b": str(daily_files(tmp_path / "r6a", "r6a"))}}
    assert "is not a file of R6B" in checkout.snakemake("--dry-run", overlay=overlay, fails=True)
