"""What is refused before any job starts, and how a fault in user code shows."""

from pathlib import Path

import pytest

from rebandit.errors import InputError
from rebandit_papers.experiments.entry import check_entry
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
        ("environments", "t.csv:label=y,ignore=['x','one']", "no column is a feature"),
        ("environments", "mine:absent", "defines no absent"),
        ("environments", "mine:gaps:nois=1", "must be a function (steps, rng)"),
        ("environments", "mine:unseeded", "other steps for the same rng"),
        ("environments", "mine:short", "shapes (19, 2), (19, 3), (19, 3)"),
        ("environments", "mine:one_arm", "K ≥ 2"),
        ("environments", "mine:holed", "rewards[0, 0] is nan"),
        ("environments", "mine:forgetful", "must return (contexts, rewards)"),
        ("policies", "linubc", "no such policy"),
        ("policies", "linucb", "stands twice"),
        ("policies", {"policy": "ucb", "label": "linucb"}, "stands twice"),
        ("policies", "lints:alpha=[1,-1]", "alpha must be"),
        ("policies", "always:10", "there is no arm '10'"),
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
    with pytest.raises(InputError) as refusal:
        check_entry(GOOD | {key: [*GOOD.get(key, ()), spec]}, 0)
    assert message in str(refusal.value)


def test_a_fault_shows_the_users_line(own_module):
    first, second = lines_of_faults(own_module)
    with pytest.raises(InputError, match=f"mine.py, line {first}: your environment raised Zero"):
        check_entry(GOOD | {"environments": ["mine:broken"]}, 0)
    with pytest.raises(InputError, match=f"mine.py, line {second}: your policy raised KeyError"):
        tune_and_run(Environment("chou", 5, 0), "mine:Faulty", 2, 2)
