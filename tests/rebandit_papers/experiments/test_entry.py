"""What is refused before any job starts, and how a fault in user code shows."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rebandit.errors import InputError
from rebandit_papers.experiments.entry import check_entry, completed
from rebandit_papers.experiments.runs import Environment, tune_and_run

GOOD = {"environments": ["chou"], "policies": ["linucb"], "steps": 20}


def lines_of_faults(text):
    return [at for at, line in enumerate(text.split("\n"), 1) if line.endswith("# a fault")]


@pytest.mark.parametrize(
    ("key", "spec", "message"),
    [
        ("environments", "chuo", "no such environment or file"),
        ("environments", "chou:k=3", "no setting 'k'; it has: d, K"),
        ("environments", "chou:K=1", "K must be a whole number of at least 2"),
        ("environments", "chou:d=[2,3]", "d must be a whole number"),
        ("environments", "chou:law=cube", "law must be one of"),
        ("environments", "chou:d=100000,K=100000", "over the limit"),
        ("environments", "news:relevant_features=16", "over the limit of 15"),
        ("environments", "news:intercept=no", "must be true or false"),
        ("environments", "letter:scale=false", "no setting 'scale'; it has: none"),
        ("environments", "absent.csv:label=y", "no such environment or file"),
        ("environments", "t.csv", "no column is called 'label'; the columns are 'y', 'x', 'one'"),
        ("environments", "t.csv:label=x", "50 rows have 50 labels"),
        ("environments", "t.csv:label=one", "50 rows have 1 labels"),
        ("environments", "t.csv:label=y,ignore=x, one", "no column is a feature"),
        ("environments", "mine:absent", "defines no absent"),
        ("environments", "mine:gaps:nois=1", "must be a function (steps, rng)"),
        ("environments", "mine:unseeded", "other steps for the same rng"),
        ("environments", "mine:seeded", "the same steps for another rng"),
        ("environments", "mine:logits", "means must lie from 0 to 1"),
        ("environments", "mine:misusing", ": your environment raised InputError: alpha must"),
        ("environments", "mine:leaving", ": your environment raised SystemExit: no data"),
        ("environments", "mine:short", "shapes (19, 2), (19, 3), (19, 3)"),
        ("environments", "mine:one_arm", "K ≥ 2"),
        ("environments", "mine:holed", "rewards[0, 0] is nan"),
        ("environments", "mine:forgetful", "must return (contexts, rewards)"),
        ("policies", "linubc", "no such policy"),
        ("policies", "linucb", "stands twice"),
        ("policies", {"policy": "ucb", "label": "linucb"}, "stands twice"),
        ("policies", "lints:alpha=[1,-1]", "alpha must be"),
        ("policies", "always:10", "there is no arm '10'"),
        ("policies", "linucb+warmstart:log.csv", "features are matched by name"),
        ("policies", "hybridlinucb", "needs the arms' features"),
        ("policies", "mine:Arm:rate=[1,2]", "unexpected keyword argument 'rate'"),
        ("policies", "mine:Arm:sizes=[2,3]", "a (tuple) is one value"),
        ("estimators", "repaly", "Choose from replay, bred"),
        ("estimators", "bred", "needs jitter"),
        ("estimators", "bred:jitter=-1", "jitter must be"),
        ("estimators", "evaluate:horizon=5", "no setting 'horizon'"),
        ("estimators", "ips", "only for policies that do not learn"),
        ("estimators", "mine:gaps:noise=1", "must be a function (policy, log, seed)"),
        ("depends_on", "absent.npy", "is no file"),
    ],
)
def test_a_mistake_is_refused(key, spec, message):
    Path("t.csv").write_text("y,x,one\n" + "".join(f"{n % 2},{n},1\n" for n in range(50)))
    Path("log.csv").write_text("arm,click,x\n0,1,0.5\n1,0,0.2\n")
    with pytest.raises(InputError) as refusal:
        check_entry(GOOD | {key: [*GOOD.get(key, ()), spec]}, 0)
    assert message in str(refusal.value)


def test_a_fault_shows_the_users_line(own_module):
    first, second = lines_of_faults(own_module)
    with pytest.raises(InputError, match=f"mine.py, line {first}: your environment raised Zero"):
        check_entry(GOOD | {"environments": ["mine:broken"]}, 0)
    with pytest.raises(InputError, match=f"mine.py, line {second}: your policy raised KeyError"):
        tune_and_run(Environment("chou", 5, 0), "mine:Faulty", 2, 2)


def test_a_pattern_without_noise_is_an_environment():
    entry = completed(GOOD | {"environments": ["mine:switching"], "runs": 2.0}, 0)
    check_entry(entry | {"policies": ["always:0"]}, 0)
    found = tune_and_run(Environment("mine:switching", 20, 0), "always:0", 2, entry["runs"])
    assert [curve[-1] for curve in found["regret"]] == [10, 10]


@pytest.fixture
def flowers():
    kinds = np.repeat([0, 1, 2], 30)
    length = np.random.default_rng(0).normal(10 + 3 * kinds)
    table = pd.DataFrame({"label": np.array(list("abc"))[kinds], "length": length})
    table.to_csv("t.csv", index=False)
    return table


@pytest.mark.parametrize(
    "added",
    [
        lambda label: {"target": pd.factorize(label)[0]},
        lambda label: {"name": label.str.upper()},
        lambda label: {"is_b": label == "b", "is_c": label == "c"},
        lambda label: {"No": label.index + 1},
    ],
)
def test_a_column_that_gives_the_label_away_is_refused_until_it_is_named(flowers, added):
    flowers.assign(**(columns := added(flowers["label"]))).to_csv("t.csv", index=False)
    with pytest.raises(InputError, match=f"{', '.join(map(repr, columns))} could give the label"):
        Environment("t.csv", 5, 0)
    assert Environment(f"t.csv:ignore={','.join(columns)}", 5, 0).trial.log.n_features == 2
    assert Environment(f"t.csv:features=length,{','.join(columns)}", 5, 0).trial.log.n_features > 2


def test_a_model_and_a_warm_start_meet_a_table_in_its_own_units(flowers):
    Path("model.py").write_text(
        "import pandas as pd\nfrom sklearn.linear_model import LogisticRegression\n"
        "t = pd.read_csv('t.csv')\nfitted = LogisticRegression().fit(t[['length']], t['label'])"
    )
    log = pd.concat(flowers.assign(arm=arm, click=flowers["label"] == arm) for arm in "abc")
    log.drop(columns="label").to_csv("log.csv", index=False)
    with pytest.raises(InputError, match="with scale=false"):
        check_entry({"environments": ["t.csv"], "policies": ["model:fitted"]}, 0)
    for spec, policy in (
        ("t.csv:scale=false", "model:fitted"),
        ("t.csv", "lingreedy+warmstart:log.csv"),
    ):
        assert tune_and_run(Environment(spec, 100, 0), policy, 2, 2)["reward"][0][-1] > 0.55


def test_two_helpers_of_one_name_are_not_mixed_up(own_module):
    for folder in map(Path, ("one", "two")):
        folder.mkdir()
        (folder / "twice.py").touch()
        (folder / "own.py").write_text("import twice" + own_module)
    entry = {"environments": ["one/own.py:gaps"], "policies": ["two/own.py:Arm"]}
    with pytest.raises(InputError, match=r"is both .*two/twice.py and .*one/twice.py"):
        check_entry(entry, 0)
