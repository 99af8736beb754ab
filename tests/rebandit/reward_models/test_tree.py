import numpy as np
import pytest
from scipy import stats

import rebandit as rb
from rebandit.reward_models.features import Features
from rebandit.reward_models.tree import TreeFeatures, _best_cuts, _standardised_by_arm


def stepped(log):
    return TreeFeatures(Features(log, True), log)


def test_the_best_cut_equals_a_search_by_sums_of_squares():
    rng = np.random.default_rng(0)
    bins, arms = rng.integers(6, size=300), rng.integers(3, size=300)
    residuals = _standardised_by_arm(arms, rng.standard_normal(300) + (bins > 3) * arms)

    def explained(cut):
        cells = [(arms == arm) & side for arm in range(3) for side in (bins <= cut, bins > cut)]
        return sum(cell.sum() * residuals[cell].mean() ** 2 for cell in cells)

    sigmas = ((explained(3) / 3) ** (1 / 3) - 25 / 27) / (2 / 27) ** 0.5
    assert _best_cuts(np.array([bins % 2, bins]), arms, residuals)[:, 1] == pytest.approx(
        [sigmas, 3]
    )
    assert sigmas == pytest.approx(stats.norm.isf(stats.chi2.sf(explained(3), 3)), rel=0.15)
    assert max(range(5), key=explained) == 3


def test_the_splits_span_the_true_segments(models):
    log = models["corners"].log(4000, 0)
    rows, means = stepped(log)[np.arange(4000)], models["corners"].means(log.contexts)
    left = means - rows @ np.linalg.lstsq(rows, means)[0]
    assert left.var() < 0.1 * means.var()


def test_noise_is_seldom_split(models):
    assert sum(bool(stepped(models["equal"].log(1000, seed)).splits) for seed in range(20)) <= 6


def test_a_leaf_with_one_reward_or_one_event_is_left_alone():
    contexts = np.arange(40.0)[:, None]
    log = rb.Log(contexts, np.arange(40) % 2, contexts[:, 0] >= 20)
    assert [split.share_above for split in stepped(log).splits] == [0.5]
