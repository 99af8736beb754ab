"""False alarms and power of the log checks."""

from benchmarks.harness import Run, on_all_cores
from benchmarks.simulated.logging_faults import MISLEADING, SOUND, Environment
from rebandit.diagnostics.log_checks import diagnose

SHAPES = [(500, 4), (5000, 4), (5000, 20)]  # events and arms


def row(name: str, n_logs: int) -> list[str]:
    make, words = (SOUND[name], "") if name in SOUND else MISLEADING[name]
    cells = [f"sound: {name}" if name in SOUND else name]
    for size, n_arms in SHAPES:
        logs = (make(Environment([seed, size, n_arms], size, n_arms)) for seed in range(n_logs))
        warned = sum(any(words in each for each in diagnose(log).warnings) for log in logs)
        cells.append(f"{warned / n_logs:.0%}")
    return cells


def page(run: Run):
    n_sound, n_misleading = run.size((100, 20), (2, 1))
    yield (
        f"Each cell is the share of {n_sound} sound logs that get any warning, or of "
        f"{n_misleading} misleading ones that get the right warning. All are simulated, with T "
        "events, K arms and six features."
    )
    cases = dict.fromkeys(SOUND, n_sound) | dict.fromkeys(MISLEADING, n_misleading)
    headings = ["simulated log", *(f"T = {size:,}, K = {n_arms}" for size, n_arms in SHAPES)]
    yield [headings, *on_all_cores(row, cases.items())]
