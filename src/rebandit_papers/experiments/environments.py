"""Environments as the config writes them: chou:K=30, letter, mymodule:shop or table.csv:label=y."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rebandit import checks
from rebandit._utils.user_code import source_files
from rebandit.errors import InputError
from rebandit.specs.parse import parse_settings
from rebandit_papers.environments.linear import draw_linear_model
from rebandit_papers.environments.news import N_FEATURES, draw_news_model
from rebandit_papers.environments.sample import Sample, Steps
from rebandit_papers.real_data.datasets import SHIPPED_FILES
from rebandit_papers.user_functions import user_function

_RESOURCES = Path(__file__).parents[3] / "resources"
_check_size = partial(checks.count, "steps or rows × (features + arms)", most=2**27)
# The check of each setting, or None if it is checked where it is used.
_SIZE, _FLAG = partial(checks.number, high=1e50), checks.flag
_CHOU = {"d": checks.count, "K": partial(checks.count, low=2), "noise": _SIZE, "law": None}
_NEWS = {"relevant_features": partial(checks.count, most=N_FEATURES), "noise_sd": _SIZE}
_MODELS: dict[str, Any] = {
    "chou": (draw_linear_model, _CHOU),
    "news": (
        lambda rng, **settings: draw_news_model(rng, **settings).sample,
        {**_NEWS, "weight_sd": _SIZE, "intercept": _FLAG, "shuffled": _FLAG},
    ),
}
_TABLE: Any = dict.fromkeys(["label", "features", "categorical", "ignore", "decimal", "encoding"])
_TABLE |= {"labels": None, "scale": _FLAG, "drop_bad_rows": _FLAG, "fill_missing": _FLAG}


class Source(NamedTuple):
    model: Callable[[np.random.Generator], Steps]  # draws what a run keeps throughout
    data: str
    varies: bool | None  # whether runs differ in their model; not known of a user's function
    names: Mapping[str, Any] = {}  # the keywords of Log that name the arms and features
    notes: tuple[str, ...] = ()


def parse_environment(spec: str, steps: int) -> Source:
    name, _, rest = map(str.strip, spec.partition(":"))
    _check_size(3 * steps)
    if name in _MODELS and not source_files(spec):
        settings = parse_settings(rest, _MODELS[name][1])
        shape = settings.get("d", N_FEATURES), settings.get("K", 10)
        _check_size(max(steps, min(shape)) * sum(shape))
        return Source(partial(_MODELS[name][0], **settings), "simulated", varies=True)
    if files := data_files(spec):
        return _table(name, files[0], rest, steps)
    if function := user_function(spec, "environment", "steps", "rng"):
        return Source(lambda _: partial(_checked, function), "simulated by your function", None)
    raise InputError(
        f"there is no such environment or file. Choose from {', '.join(_MODELS | SHIPPED_FILES)}, "
        "or name your function as mymodule:shop, or your table as table.csv:label=species"
    )


def data_files(spec: str) -> list[Path]:
    """The table that a spec names, if it names one."""
    name = spec.partition(":")[0].strip()
    path = _RESOURCES / SHIPPED_FILES[name] if name in SHIPPED_FILES else Path(name).expanduser()
    return [path] if name not in _MODELS and path.is_file() and not source_files(spec) else []


def _table(name: str, path: Path, text: str, steps: int) -> Source:
    from rebandit_papers.environments import labelled, shipped  # pandas is slow to import

    settings, coding = parse_settings(text, {} if name in SHIPPED_FILES else _TABLE), None
    if name in SHIPPED_FILES:
        model, notes = shipped.read_dataset(name, path), list[str]()
    else:
        from rebandit.readers.classes import Options, read_classes

        for key in settings.keys() & {"features", "categorical", "ignore"}:
            if isinstance(settings[key], str):
                settings[key] = re.split(r"\s*,\s*", settings[key].strip("[ ]"))
        options = Options(arm=str(settings.pop("label", "label")), **{"scale": True, **settings})
        (contexts, coding), labels, classes, notes = read_classes(path, options)
        _check_size(len(labels) * (coding.width + len(classes)))
        model = labelled.TableModel(np.asarray(contexts), np.eye(len(classes))[labels], classes)
    rows, n_features = model.features.shape
    _check_size(steps * (n_features + model.n_arms))
    names = {"feature_names": coding.feature_names, "_coding": coding} if coding else {}
    again = ", so rows recur, and a policy that memorises them gains" * (2 * steps > rows)
    said = f"Steps are drawn with replacement from {rows:,} rows{again}.", *notes
    data = f"{'your table' if coding else 'real data'}, simulated feedback"
    return Source(
        lambda _: model.sample, data, False, {"arm_names": model.arm_names, **names}, said
    )


def _checked(function: Callable[..., Any], steps: int, rng: np.random.Generator) -> Sample:
    """Copies, since the function may use its arrays again."""
    given = function(steps, rng)
    if not isinstance(given, tuple | list) or len(given) not in (2, 3):
        raise InputError("it must return (contexts, rewards), or (contexts, rewards, mean rewards)")
    contexts = checks.finite_array("contexts", given[0], ("steps", "features")).copy()
    rewards = means = checks.finite_array("rewards", given[1], ("steps", "arms")).copy()
    if len(given) == 3 and given[2] is not None:
        means = checks.finite_array("means", given[2], ("steps", "arms")).copy()
    d, k = max(contexts.shape[1], 1), max(rewards.shape[1], 2)
    if (contexts.shape, rewards.shape, means.shape) != ((steps, d), (steps, k), (steps, k)):
        raise InputError(
            f"it gave the shapes {', '.join(map(str, map(np.shape, given)))}. Contexts must be "
            f"({steps}, d) for d ≥ 1 features, and rewards and means ({steps}, K) for K ≥ 2 arms."
        )
    if (rewards == (rewards > 0)).all() and np.ptp(rewards) and np.abs(means - 0.5).max() > 0.5:
        raise InputError("its rewards are 0 or 1, so their means must lie from 0 to 1, and do not")
    _check_size(steps * (d + k))
    return Sample(contexts, rewards, means)
