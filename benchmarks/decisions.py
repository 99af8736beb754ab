"""How `compare`'s winners, decisions and counts of events fare on simulated experiments."""

import warnings

from benchmarks.simulated.experiments import false_deployments, settled_share, winners

LOGS = 400
WORLDS = {
    "8 equal arms": [0.2] * 8,
    "one of 8 a little better": [0.2] * 7 + [0.24],
    "one of 8 clearly better": [0.2] * 7 + [0.35],
}

warnings.simplefilter("ignore")
for name, rates in WORLDS.items():
    for pick, (bias, naive, coverage) in zip(
        ("arm", "BestOf"), winners(rates, 4000, LOGS), strict=True
    ):
        print(f"{name}, {pick}: bias {bias:+.4f}, uncorrected {naive:+.4f}, covers {coverage:.0%}")
print(f"6 equal arms: something is deployed in {false_deployments(6, 4000, LOGS):.1%}")
print("events_needed settles {:.0%} of {} gaps".format(*settled_share([0.3, 0.33], 1500, LOGS)))
