"""The tables of the long runs, which are committed, and the config that each was made under.

The default run reads such a table as it stands. Beside it lies NAME.config.json, with the values of
the config that it rests on, so that whatever shows the table can say when they are not today's.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rebandit._utils.files import PathLike, write_text
from rebandit.errors import InputError
from rebandit_papers.provenance import checksum, flat, public_config

FORMAT_VERSION = 1


def _under(section: str, keys: str) -> tuple[str, ...]:
    return tuple(f"{section}.{key}" for key in keys.split())


# For each table under paper_outputs/: the keys of the config that can change it.
RESTS_ON: dict[str, tuple[str, ...]] = {
    "real_data/web_visits": (
        "seed",
        "audit.rules.level",
        *_under("real_data.tune_and_test", "web_visits_r6a web_visits_r6b"),
    ),
    "real_data/labelled_policies": (
        "seed",
        "audit.rules.level",
        *_under("real_data.tune_and_test", "letter satimage"),
    ),
    "real_data/replay_and_bred": (
        "seed",
        "audit.rules.level",
        "real_data.replay_and_bred",
        "yahoo.fig3.ucb",
    ),
    "real_data/differences": (
        "seed",
        "real_data.tune_and_test",
        *_under("real_data.replay_and_bred", "sizes truth_runs ucb"),
        "yahoo.fig3.ucb",
    ),
    "real_data/labelled": ("seed", "real_data.policies", "real_data.labelled"),
    "real_data/open_bandit": ("seed", "real_data.policies", "real_data.open_bandit"),
    "real_data/open_bandit_ips": ("propensities", "real_data.open_bandit"),
    # Also shares.csv and confirmed.csv. What is confirmed depends on which claims fail as stated,
    # and so on the sizes of the papers' own runs.
    "search/readings": (
        "seed",
        "search",
        *_under("audit", "early epsilon rules.level rules.often rules.tolerance"),
        *_under("chou2014", "steps runs fresh_runs noise ridge panels grid"),
        *_under("chou2014", "fig1_panel fig2_panel fig2_steps"),
        *_under("nicol2014", "model alpha ridge bonus singles curves sizes logs"),
        *_under("nicol2014", "truth_runs replicates jitter sweep twice"),
    ),
    # Also logs.csv, targets.csv and the figure of trained agents.
    "evaluation/study": ("seed", "study.level", "study.bred_replicates", "study.models"),
    "evaluation/catalogue": ("seed", "study.level", "study.catalogue"),
}


def config_behind(table: str, config: Mapping[str, Any]) -> dict[str, Any]:
    """The values that a table rests on, by their dotted keys."""
    wanted = tuple(f"{key}." for key in RESTS_ON[table])
    values = {
        key: value for key, value in flat(public_config(config)) if f"{key}.".startswith(wanted)
    }
    return json.loads(json.dumps(values))


def write_record(values: Mapping[str, Any], path: PathLike, logs: Iterable[PathLike] = ()) -> None:
    """One value to a line, so that a diff shows what changed.

    `logs` are the Open Bandit files behind the table. Git does not hold them, so their SHA-256 is
    recorded, under the last three parts of each path.
    """
    checksums = {"/".join(Path(log).parts[-3:]): checksum(log) for log in logs}
    entries = [f'  "format_version": {FORMAT_VERSION}']
    for name, section in (("config", values), ("input_sha256", checksums)):
        if section:
            lines = (f"    {json.dumps(key)}: {json.dumps(section[key])}" for key in section)
            entries.append(f'  "{name}": {{\n' + ",\n".join(lines) + "\n  }")
    write_text("{\n" + ",\n".join(entries) + "\n}\n", path)


def changed_keys(table: str, record: Path, config: Mapping[str, Any]) -> list[str]:
    """The keys whose values in a table's `record` are not those of `config`."""
    stored = json.loads(record.read_bytes())
    if stored["format_version"] > FORMAT_VERSION:
        raise InputError(f"{record} was written by a later rebandit: upgrade to read it")
    then, now = stored["config"], config_behind(table, config)
    return sorted(key for key in then.keys() | now.keys() if then.get(key) != now.get(key))
