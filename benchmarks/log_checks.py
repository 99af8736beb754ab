"""How often the log checks raise a false alarm, and how often they catch each fault."""

from benchmarks.simulated.logging_faults import MISLEADING, SOUND, Environment
from rebandit.diagnostics.log_checks import diagnose

SHAPES = [(500, 4), (5000, 4), (5000, 20)]  # events and arms
SOUND_LOGS, MISLEADING_LOGS = 100, 20


def share(make, words, shape, logs):
    found = (diagnose(make(Environment([seed, *shape], *shape))).warnings for seed in range(logs))
    return f"{sum(any(words in each for each in warnings) for warnings in found) / logs:.1%}"


print("| simulated log |", *(f"T = {size:,}, K = {arms} |" for size, arms in SHAPES))
print("| --- " * (1 + len(SHAPES)) + "|")
for name, make in SOUND.items():
    print(f"| sound: {name} |", *(f"{share(make, '', each, SOUND_LOGS)} |" for each in SHAPES))
for name, (make, words) in MISLEADING.items():
    print(f"| {name} |", *(f"{share(make, words, each, MISLEADING_LOGS)} |" for each in SHAPES))
