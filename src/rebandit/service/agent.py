"""A policy in service."""

import threading
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rebandit import checks
from rebandit._utils.files import PathLike
from rebandit._utils.formatting import printable
from rebandit.checks import Indices
from rebandit.errors import InputError
from rebandit.logs.catalogue import Catalogue
from rebandit.logs.coding import Coding
from rebandit.logs.labels import label
from rebandit.policies._overlap import Seen, arm_hashes
from rebandit.policies._served import Served
from rebandit.policies._static import StaticPolicy
from rebandit.policies.learner import MOST_DRAWS
from rebandit.readers.rows import encode_row
from rebandit.readers.spelling import TRUTH
from rebandit.service.agent_file import Contents, write_agent

_REMEMBERED_POOLS = 1024
_EVENT_VALUES, _UNRECORDED_VALUES = 32, 2**17
# A learner has one buffer for the context, and a server has many threads.
_serving = threading.RLock()


class Choice(NamedTuple):
    """The `arm` to show, by its label, and the `probability` with which it was drawn. Log both."""

    arm: Any
    probability: float


class Agent:
    """Made by `train` or `load`. It takes rows as the log's table had them.

    >>> import pandas as pd
    >>> from rebandit import LinUCB, read_log, train
    >>> rows = {"arm": ["a", "b"] * 20, "click": [0, 1] * 20, "device": ["pc"] * 20 + ["tv"] * 20}
    >>> agent = train(LinUCB(), read_log(pd.DataFrame(rows)), floor=0.001)
    >>> agent.choose({"device": "tv"})
    Choice(arm='b', probability=0.999)
    """

    def __init__(self, contents: Contents) -> None:
        self._learner, self._rng, self._name, self._floor, self._exploration = contents[:5]
        self._catalogue, self._seen = contents.catalogue, contents.seen
        self._unrecorded: list[tuple[Any, int, float]] = []
        self._index()

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """An older pickle has no record of the events seen."""
        vars(self).update({"_seen": Seen.nothing(), "_unrecorded": []} | saved)

    def __repr__(self) -> str:
        return f"Agent({printable(self._name)}, {len(self.arms):,} arms, floor={self._floor:g})"

    @property
    def arms(self) -> tuple[Any, ...]:
        """The labels of the arms that it knows."""
        return self._labels

    def choose(self, row: Any, pool: Iterable[Hashable] | None = None) -> Choice:
        """Choose an arm.

        Parameters
        ----------
        row : dict
            The features' columns, as in the log. Other keys are ignored, and an unseen category
            counts as none of the known ones. A vector is taken to be coded already.
        pool : list of labels, optional
            The arms on offer; by default all that it knows. A new label becomes a new arm.

        Returns
        -------
        Choice
            With the `arm` and its `probability`.
        """
        context = encode_row(self._coding, row)
        with _serving:
            offered = self._offer(pool)
            self._learner._context[:] = context
            uniform = 1 - (1 - self._exploration) * (1 - min(self._floor * len(offered), 1.0))
            if self._exact:
                probabilities = (1 - uniform) * self._static_probabilities(offered)
                probabilities += uniform / len(offered)
                totals = probabilities.cumsum()
                place = np.searchsorted(totals, self._rng.random() * totals[-1], side="right")
                return Choice(self._labels[offered[place]], min(float(probabilities[place]), 1.0))
            # Given its draws, these are exactly the probabilities with which the arm is picked.
            drawn = self._learner._draw(self._n_draws)
            arm = drawn[0]
            if uniform and self._rng.random() < uniform:
                arm = int(offered[int(self._rng.random() * len(offered))])
            probability = (1 - uniform) * drawn.count(arm) / len(drawn) + uniform / len(offered)
            return Choice(self._labels[arm], min(probability, 1.0))

    def learn(
        self, row: Any, arm: Hashable, reward: float, pool: Iterable[Hashable] | None = None
    ) -> None:
        """Learn from an event, however long after its choice.

        Parameters
        ----------
        row : dict
            As for `choose`.
        arm : label
            The arm shown. A new label becomes a new arm.
        reward : float
        pool : list of labels, optional
            The arms that were on offer, which pseudo-rewards need; by default the latest pool.
        """
        context = encode_row(self._coding, row)
        value = TRUTH.get(str(reward).lower(), reward)
        value = checks.number("reward", value, -checks.LARGEST_VALUE, checks.LARGEST_VALUE)
        listed = None if pool is None else _listed(pool)
        if listed is not None and label(arm) not in map(label, listed):
            raise InputError(f"arm {arm!r} is not in the pool")
        with _serving:
            if listed is not None:
                self._offer(listed)
            (number,) = self._numbers([arm])
            self._learner.update(context, number, value)
            if self._learner._policy.learns:
                self._unrecorded.append((self._learner._context.copy(), number, value))
                if len(self._unrecorded) * (_EVENT_VALUES + len(context)) > _UNRECORDED_VALUES:
                    self._record()

    def add_arm(self, arm: Hashable, features: Any = None) -> None:
        """Put a new arm on offer.

        Parameters
        ----------
        arm : label
        features : dict or vector, optional
            Its row of the table of items. By default that table's own row, if it has one, and else
            the mean of the known arms' features.
        """
        with _serving:
            if self._find(arm) is not None:
                raise InputError(f"the agent knows the arm {arm!r} already")
            self._grow([arm], [features])

    def save(self, path: PathLike) -> None:
        """Write an .npz file, which holds no pickle, in one step. `load` reads it."""
        with _serving:
            parts = (self._name, self._floor, self._exploration, self._catalogue, self._record())
            write_agent(Contents(self._learner, self._rng, *parts), path)

    def _as_it_stands(self) -> Served:
        """What an evaluator makes of an agent."""
        with _serving:
            return Served(self._learner, self._exploration, self._floor, self._record(), repr(self))

    def _record(self) -> Seen:
        """Hashing events one by one would take longer than learning from them."""
        if self._unrecorded:
            contexts, arms, rewards = map(np.array, zip(*self._unrecorded, strict=True))
            problem, self._unrecorded = self._learner._problem, []
            self._seen = self._seen.adding(problem, contexts, arm_hashes(problem)[arms], rewards)
        return self._seen

    def _index(self) -> None:
        problem, policy = self._learner._problem, self._learner._policy
        self._labels: tuple[Any, ...] = tuple(problem.arm_names or ())
        self._coding: Any = problem.coding
        self._number_of = {name: arm for arm, name in enumerate(problem.labels)}
        self._number_of |= {name: arm for arm, name in enumerate(self._labels) if type(name) is str}
        self._pools: dict[Any, Indices] = {}
        self._exact = isinstance(policy, StaticPolicy)
        self._n_draws = MOST_DRAWS if policy.draws_at_random else 1

    def _find(self, arm: Any) -> int | None:
        if not (text := label(arm)) or isinstance(arm, list | dict | set | np.ndarray):
            raise InputError(f"an arm must be a label, not {arm!r}")
        return self._number_of.get(arm if arm in self._number_of else text)

    def _numbers(self, arms: Any) -> list[Any]:
        found = list(map(self._find, arms))
        if None not in found:
            return found
        new = {label(arm): arm for arm, number in zip(arms, found, strict=True) if number is None}
        self._grow(list(new.values()), [None] * len(new))
        return list(map(self._find, arms))

    def _offer(self, pool: Any) -> Indices:
        listed = None if pool is None else _listed(pool)
        offered = self._learner._every_arm if listed is None else self._pools.get(listed)
        if offered is None:
            offered = np.unique(self._numbers(listed)).astype(np.int32)
            if len(self._pools) >= _REMEMBERED_POOLS:
                self._pools.clear()
            self._pools[listed] = offered
        self._learner._offer(offered)
        return offered

    def _static_probabilities(self, offered: Indices) -> NDArray[Any]:
        learner = self._learner
        mask = np.zeros((1, learner.n_arms), dtype=bool)
        mask[0, offered] = True
        contexts = learner._context[None].copy()
        rows = learner._policy.action_probabilities(learner._problem, contexts, slice(1), mask)
        return rows[0, offered]

    def _grow(self, arms: list[Any], features: list[Any]) -> None:
        """A learner with more arms, each as yet untrained, takes over what this one has learnt."""
        old = self._learner
        n_arms = checks.count("the number of arms", old.n_arms + len(arms), most=checks.MOST_ARMS)
        names = [each.item() if isinstance(each, np.generic) else each for each in arms]
        problem = old._problem._replace(n_arms=n_arms, arm_names=(*self._labels, *names))
        if (known := problem.arm_features) is not None:
            rows = (self._features_of(*each, known) for each in zip(arms, features, strict=True))
            problem = problem._replace(arm_features=np.vstack([known, *rows]))
        elif any(each is not None for each in features):
            raise InputError("this agent's arms have no features, so a new one takes none")
        self._learner = old._enlarged(problem)
        self._index()

    def _features_of(self, arm: Any, given: Any, known: NDArray[Any]) -> Any:
        names = [f"x{at}" for at in range(known.shape[1])]
        catalogue = self._catalogue or Catalogue(Coding.as_named(names), {})
        if given is not None:
            return encode_row(catalogue.coding, given)
        return catalogue.unshown.get(label(arm), known.mean(axis=0))


def _listed(pool: Any) -> tuple[Any, ...]:
    if isinstance(pool, str | bytes) or not isinstance(pool, Iterable):
        raise InputError(f"pool must list the arms on offer, not be {pool!r}")
    listed = tuple(pool)
    try:
        hash(listed)
    except TypeError:
        raise InputError(f"pool must list the arms' labels, not be {pool!r}") from None
    if not listed:
        raise InputError("pool is empty: every event needs an arm on offer")
    return listed
