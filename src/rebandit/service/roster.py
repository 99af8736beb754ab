"""Keeping an agent's arms and its learner in step, as arms come and go."""

from typing import Any

import numpy as np

from rebandit.errors import InputError
from rebandit.logs.catalogue import Catalogue
from rebandit.logs.coding import Coding
from rebandit.logs.labels import LabelIndex, label
from rebandit.policies.learner import Learner
from rebandit.service import growth
from rebandit.service.arms import Arms, Offer, Standing
from rebandit.service.row_coder import RowCoder


class Roster:
    """The `learner` may lack the newest `arms` until `fit` or `offer` is called."""

    def __init__(self, learner: Learner, catalogue: Catalogue | None, standings: bytes) -> None:
        learner._policy, problem = growth.without_warm_start(learner._policy), learner._problem
        self.learner, self.catalogue = learner, catalogue
        self.arms = Arms(problem.names, problem.arm_features, standings)
        self._n_fitted, self._may_wait = problem.n_arms, False
        self._items: tuple[RowCoder, LabelIndex, list[Any]] | None = None

    def add(self, arm: Any, features: Any, exact: bool) -> None:
        arms = self.arms
        number = arms.find(arm)
        respelt = number is not None and label(arms.labels[number]) != label(arm)
        if number is None or (exact and respelt):
            arms.add(arm, self._features_of(arm, features))
            # Once a learner is known to grow, it may do so for many arms at a time.
            if not self._may_wait:
                self.fit()
        elif arms.standings[number] == Standing.ON_OFFER:
            other = f", as {arms.labels[number]!r}. If this is another arm, give exact=True"
            raise InputError(f"the agent knows the arm {arm!r} already{other * respelt}")
        elif features is None or np.allclose(
            self._features_of(arm, features), np.asarray(arms.features_of(number)), 1e-9, 1e-12
        ):
            arms.set_standing(number, Standing.ON_OFFER)
        else:
            raise InputError(
                f"the agent has learnt about {arm!r} under other features. Add it without "
                "features, or under a new label."
            )

    def remove(self, arm: Any) -> None:
        arms = self.arms
        number = arms.number(arm, "Correct the label.")
        served = sum(map(arms.standings.count, (Standing.ON_OFFER, Standing.IN_DOUBT)))
        if served == 1 and arms.standings[number] < Standing.LEFT:
            raise InputError(
                f"{arm!r} is the last arm on offer, and a choice needs one. Add another first."
            )
        arms.set_standing(number, Standing.REMOVED)

    def offer(self, pool: tuple[Any, ...] | None) -> Offer:
        if len(self.arms.labels) != self._n_fitted:
            self.fit()
        while (offer := self.arms.offer(pool)) is None:
            try:
                for arm in pool or ():
                    if hasattr(arm, "probability"):
                        raise InputError(f"pool must list labels, not {arm!r}. Give its arm.")
                    if self.arms.member(arm) is None:
                        self.arms.add(arm, self._features_of(arm, None))
            except InputError:
                self.arms = self.arms.first(self._n_fitted)
                raise
            self.fit()
        return offer

    def fit(self) -> None:
        """Give the learner the arms that it lacks. If it cannot take them, they are dropped."""
        if len(self.arms.labels) == self._n_fitted:
            return
        try:
            learner = growth.grown(self.learner, self.arms, self._n_fitted)
            if not self._may_wait:
                growth.check_answers(self.learner, learner)
        except BaseException:
            self.arms = self.arms.first(self._n_fitted)
            raise
        self.learner, self._n_fitted = learner, len(self.arms.labels)
        self._may_wait = not growth.keeps_spare_arms(learner)

    def _features_of(self, arm: Any, given: Any) -> Any:
        if (mean := self.arms.mean_features()) is None:
            if given is not None:
                raise InputError("this agent's arms have no features, so a new one takes none")
            return None
        if self._items is None:
            unnamed = Coding.as_named([f"x{at}" for at in range(len(mean))]), dict[str, Any]()
            coding, unshown = self.catalogue or unnamed
            self._items = RowCoder(coding), LabelIndex(unshown), list(unshown.values())
        coder, index, rows = self._items
        if given is not None:
            return coder.code(given)
        return mean if (place := index.get(arm)) is None else rows[place]
