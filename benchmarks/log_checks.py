"""False alarms and power of the log checks."""

from benchmarks.harness import Run, on_all_cores
from benchmarks.simulated import page_faults
from benchmarks.simulated.logging_faults import MISLEADING, SOUND, Environment
from rebandit.diagnostics.log_checks import diagnose

SHAPES = [(500, 4), (5000, 4), (5000, 20)]  # events and arms
PAGE_SHAPES = [(500, 2, 2), (500, 4, 3), (2000, 5, 5), (2000, 20, 4)]  # pages, arms and slots


def row(name: str, n_logs: int) -> list[str]:
    make, words = (SOUND[name], "") if name in SOUND else MISLEADING[name]
    cells = [f"sound: {name}" if name in SOUND else name]
    for size, n_arms in SHAPES:
        logs = (make(Environment([seed, size, n_arms], size, n_arms)) for seed in range(n_logs))
        warned = sum(any(words in each for each in diagnose(log).warnings) for log in logs)
        cells.append(f"{warned / n_logs:.0%}")
    return cells


def row_of_pages(name: str, n_logs: int) -> list[str]:
    is_sound = name in page_faults.SOUND
    make, words = (page_faults.SOUND[name], "") if is_sound else page_faults.MISLEADING[name]
    cells = ["sound: " * is_sound + name]
    for size, n_arms, n_slots in PAGE_SHAPES:
        envs = (Environment([seed, size, n_arms], size, n_arms) for seed in range(n_logs))
        logs = (make(env, n_slots, seed % 2) for seed, env in enumerate(envs))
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
    yield (
        "The same for P pages of S slots, where every other log says which events share a page. "
        "With two arms in two slots, a page's probability is that of each arm in its slot."
    )
    cases = dict.fromkeys(page_faults.SOUND, n_sound)
    cases |= dict.fromkeys(page_faults.MISLEADING, n_misleading)
    headings = ["simulated log", *("P = {:,}, K = {}, S = {}".format(*own) for own in PAGE_SHAPES)]
    yield [headings, *on_all_cores(row_of_pages, cases.items())]
