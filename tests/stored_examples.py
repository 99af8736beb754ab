"""The policies, steps and logs behind the stored fixtures, which name this module: only add."""

from typing import NamedTuple

import numba
import numpy as np
from problems import changing_pools, linear_problem, logged
from scipy import sparse

import rebandit as rb

N_ARMS, N_FEATURES, SAVED_AT, N_STEPS = 7, 5, 92, 180
CONTEXTS, REWARDS = linear_problem(N_STEPS, N_FEATURES, N_ARMS)
POOLS = changing_pools(N_STEPS, N_ARMS, 5)


def tilted(context):
    odds = np.exp(context[1] * np.arange(N_ARMS))
    return odds / odds.sum()


@numba.njit
def tilted_compiled(context):
    odds = np.exp(context[2] * np.arange(N_ARMS))
    return odds / odds.sum()


class Restless:
    def __init__(self, n_arms, rng):
        self.sums, self.rng = np.zeros(n_arms), rng

    def select(self, context, pool):
        return pool[np.argmax(self.sums[pool] + self.rng.random(len(pool)))]

    def update(self, context, arm, reward):
        self.sums[arm] += reward - 0.5


class CompiledRestless(NamedTuple):
    sums: np.ndarray
    rng: np.random.Generator

    def select(self, context, pool):
        best = pool[0]
        for arm in pool:
            if self.sums[arm] + self.rng.random() > self.sums[best] + 0.5:
                best = arm
        return best

    def update(self, context, arm, reward):
        self.sums[arm] += reward - 0.5


def compiled_restless(n_arms, rng):
    return CompiledRestless(np.zeros(n_arms), rng)


POLICIES = {
    "linucb": rb.LinUCB(0.6, ridge=2.0),
    "linucb, random ties": rb.LinUCB(0.0, ties="random"),
    "lingreedy": rb.LinGreedy(ridge=0.5),
    "epsilongreedy": rb.EpsilonGreedy(0.3),
    "lints": rb.LinTS(0.4),
    "linprucb": rb.LinPRUCB(0.5, 1.2, 0.8, ridge=0.7),
    "linprgreedy": rb.LinPRGreedy(0.6, 0.9),
    "suplinucb": rb.SupLinUCB(200, alpha=0.0, ridge=20.0),
    "suplinucb, default alpha": rb.SupLinUCB(256, ties="random"),
    "suplinprucb": rb.SupLinPRUCB(200, alpha=0.1, beta=0.1, eta=0.2, ridge=60.0),
    "ucb": rb.UCB(0.5),
    "ucb, log bonus": rb.UCB(bonus="log", ties="random"),
    "uniform": rb.Uniform(),
    "fixed": rb.Fixed(tilted),
    "fixed, compiled": rb.Fixed(tilted_compiled),
}
OWN = {"own": Restless, "own, compiled": compiled_restless}


def choose(learner, step):
    return learner.select(CONTEXTS[step], POOLS[step])


def advance(learner, steps):
    arms = []
    for step in steps:
        arms.append(choose(learner, step))
        learner.update(CONTEXTS[step], arms[-1], REWARDS[step, arms[-1]])
    return arms


def resume(learner, pending):
    """A learner is saved between a choice and its reward, so it must recall that step's pool."""
    learner.update(CONTEXTS[SAVED_AT], pending, REWARDS[SAVED_AT, pending])
    return advance(learner, range(SAVED_AT + 1, N_STEPS))


def logs():
    dense = logged(CONTEXTS, REWARDS, arm_names=list("abcdefg"), notes=["a"], warnings=["b"])
    chances = [1 / len(pool) for pool in POOLS]
    rows = sparse.csr_array(CONTEXTS * (CONTEXTS > 0))
    return {"dense": dense, "sparse": logged(rows, REWARDS, POOLS, propensities=chances)}


class Threshold:
    """A trained model."""

    def predict(self, rows):
        return (rows[:, 1] > 0).astype(int)


def other_policies():
    """With `POLICIES`, every public kind of policy, and every form of `Fixed`."""
    return {
        "hybrid": rb.HybridLinUCB(0.3, ridge=2.0),
        "always": rb.Always(2),
        "fixed, vector": rb.Fixed(np.arange(N_ARMS) / 28 + 1 / 28),
        "fixed, labelled": rb.Fixed(dict.fromkeys(range(N_ARMS), 1 / N_ARMS)),
        "fixed, table": rb.Fixed([tilted(context) for context in CONTEXTS]),
        "fixed, model": rb.Fixed.from_model(Threshold()),
        "delayed": rb.Delayed(rb.UCB(0.5), batch=3, delay=2),
        "delayed, own": rb.Delayed(Restless, batch=2),
        "warm start": rb.WarmStart(rb.LinUCB(), logged(CONTEXTS[:40], REWARDS[:40], seed=1)),
    }


def actions_of(policy):
    return rb.simulate(policy, CONTEXTS, REWARDS, arm_features=np.eye(N_ARMS)[:, :3]).actions


ROWS = [
    {"device": ["pc", "tv", "phone"][step % 3], "age": 20 + step * 7 % 31, "user": step % 40}
    for step in range(N_STEPS)
]


def table_log(folder):
    """A log from a CSV file, with a categorical column, scaling, and an item never shown."""
    lines = ["arm,click,time,user,device,age"]
    for step, row in enumerate(ROWS):
        arm = int(REWARDS[step, 0] * 1000) % 3
        click = int(REWARDS[step, arm] > 0.6)
        lines.append(f"{'abc'[arm]},{click},{step},{row['user']},{row['device']},{row['age']}")
    (folder / "log.csv").write_text("\n".join(lines))
    (folder / "items.csv").write_text("arm,genre,price\na,news,1\nb,sport,4\nc,news,2\nd,sport,9")
    options = {"time": "time", "cluster": "user", "scale": True}
    return rb.read_log(folder / "log.csv", items=folder / "items.csv", **options)


def serve(agent):
    """An agent's choices on `ROWS`, with a new arm from the table of items."""
    agent.add_arm("d")
    choices = []
    for step, row in enumerate(ROWS[:30]):
        choices.append(agent.choose(row))
        agent.learn(row, choices[-1].arm, REWARDS[step, 0])
    return choices


def results():
    log = logs()["dense"]
    arms = [rb.Always("a"), rb.Always("b")]
    return {
        "estimate": rb.evaluate(rb.BestOf(arms), log),
        "comparison": rb.compare([*arms, rb.Uniform()], log),
        "replay": rb.replay(rb.UCB(), log, keep_events=True),
        "bred": rb.bred(rb.UCB(), log, replicates=2),
        "run": rb.simulate(rb.UCB(), CONTEXTS, REWARDS),
        "grid search": rb.grid_search(rb.UCB, {"alpha": [0.1, 1]}, lambda policy: policy.alpha),
    }
