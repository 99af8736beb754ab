"""The winners, decisions and sample sizes of `compare`."""

from operator import call

from benchmarks.harness import Run, on_all_cores
from benchmarks.simulated.experiments import false_deployments, settled_share, winners

WINNERS = ("the best single arm", "of a `BestOf`, from cold", "of a `BestOf`, trained")
CLICK_RATES = {
    "all 0.2": [0.2] * 8,
    "one is 0.24": [0.2] * 7 + [0.24],
    "one is 0.35": [0.2] * 7 + [0.35],
}


def page(run: Run):
    logs = run.size(400, 5)
    yield (
        f"Each figure comes from {logs} simulated uniform logs whose arms' click rates are known. "
        "The table's logs have 4,000 events and 8 arms, of rate 0.2 unless stated. It sets the "
        "winner's plain mean, which has selection bias, beside `compare`'s estimate of it."
    )
    (settled, n_gaps), deployed, *results = on_all_cores(
        call,
        [
            (settled_share, [0.3, 0.33], 1500, logs),
            (false_deployments, 6, 4000, logs),
            *((winners, rates, 4000, logs) for rates in CLICK_RATES.values()),
        ],
    )
    rows = [
        (
            "click rates",
            "winner",
            "bias of its plain mean",
            "bias of the estimate",
            "coverage at 90%",
        )
    ]
    for name, result in zip(CLICK_RATES, results, strict=True):
        for winner, (bias, naive, coverage) in zip(WINNERS, result, strict=True):
            rows.append((name, winner, f"{naive:+.4f}", f"{bias:+.4f}", f"{coverage:.0%}"))
    yield rows
    yield f"Of six equal arms, one is recommended in {deployed:.1%} of logs of 4,000 events."
    yield (
        f"With two arms of rates 0.3 and 0.33, {n_gaps} logs of 1,500 events could not tell them "
        "apart and asked for under 60,000. A new log of `events_needed` events, with the rates "
        f"seen as its true ones, settled {settled:.0%} of these."
    )
