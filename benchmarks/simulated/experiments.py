"""Simulated experiments, for the tests and the benchmark of what `compare` decides."""

import numpy as np

import rebandit as rb


def experiment(rates, size, seed):
    rng = np.random.default_rng(seed)
    arms = rng.integers(len(rates), size=size)
    return rb.Log(np.ones((size, 1)), arms, rng.random(size) < np.take(rates, arms), len(rates))


def winners(rates, size, logs):
    """Bias, naive bias and coverage: of the best arm, and of a `BestOf` from cold and trained."""
    found = []
    for seed in range(logs):
        log = experiment(rates, size, seed)
        table = rb.compare([rb.BestOf(map(rb.Always, range(len(rates))))], log)
        for estimate in (table.baselines[1].estimate, table[0].estimate, table[0].trained):
            arm, (low, high) = estimate.chosen.arm, estimate.interval
            naive = log.rewards[log.actions == arm].mean()
            found.append(
                (estimate.value - rates[arm], naive - rates[arm], low <= rates[arm] <= high)
            )
    return np.reshape(found, (logs, 3, 3)).mean(axis=0)


def settled_share(rates, size, logs):
    """How often a log as long as `events_needed` settles a gap that is truly the size seen."""
    policies, settled = [rb.Always(0), rb.Always(1)], []
    for seed in range(logs):
        log = experiment(rates, size, seed)
        first, second = rb.compare(policies, log)
        if second.verdict == "cannot tell" and 0 < (second.events_needed or 0) < 40 * size:
            seen = [first.estimate.value, second.estimate.value]
            longer = experiment(seen, second.events_needed, logs + seed)
            winner = rb.compare(policies, longer)[0]
            settled.append(winner.verdict == "best" and winner.policy == policies[0])
    return np.mean(settled), len(settled)


def false_deployments(n_arms, size, logs):
    """How often something is recommended when all arms are alike."""
    policies = [rb.Uniform(), rb.Always(0), rb.Always(1)]
    tables = (rb.compare(policies, experiment([0.2] * n_arms, size, seed)) for seed in range(logs))
    return np.mean([table.decision.action == "deploy" for table in tables])
