"""A classification table: a column of labels, and features read as a log's are."""

from dataclasses import replace
from typing import Any

import numpy as np

from rebandit._utils.formatting import listed
from rebandit.checks import Indices, Mask
from rebandit.logs.labels import in_order, own_names
from rebandit.readers.read import open_source
from rebandit.readers.tables.assemble import feature_notes
from rebandit.readers.tables.bad_rows import good_rows
from rebandit.readers.tables.columns import Tags
from rebandit.readers.tables.features import Features, build_features
from rebandit.readers.tables.gather import Gathered, gather
from rebandit.readers.tables.nested import expand_nested
from rebandit.readers.tables.roles import class_roles
from rebandit.readers.tables.source import Options

_FEW_CLASSES = 20


def read_classes(source: Any, options: Options) -> tuple[Features, Indices, list[Any], list[str]]:
    """The features, each row's class, the classes, and notes. The option `arm` is the label."""
    # A header is known by the arm and the reward, and the label stands for both.
    with open_source(source, replace(options, reward=options.arm)) as table:
        expand_nested(table, options)
        found = gather(table, roles := class_roles(table, options), options)
    roles.left_out |= {at: "an identifier" for role, at in roles.taken.items() if role != "arm"}
    good, labels = good_rows(found, options), found.of("arm")
    classes = in_order(list(labels.counts(good)))
    if not 2 <= len(classes) <= max(_FEW_CLASSES, int(good.sum()) // 2):
        cause = f"{good.sum():,} rows have {len(classes):,} labels ({listed(classes, 3)})"
        remedy = "A bandit needs two or more classes that recur: name another column with label="
        raise table.error(f"{cause}. {remedy}", column=roles.taken["arm"])
    if not found.features:
        raise table.error("no column is a feature. Name some with features= or categorical=.")
    ranks = labels.ranks(classes)[labels.values()[good]]
    if leaks := _leaks(found, good, ranks):
        cause = "could give the label away, by restating it or by counting rows sorted by it"
        remedy = "Leave that out with ignore= or, if it is known beforehand, list it in features="
        raise table.error(f"{listed([*map(table.title, leaks)])} {cause}. {remedy}")
    features = build_features(table, found.features, good, options.scale)
    notes = [*table.notes, *feature_notes(found, features.coding, options), *table.warnings]
    return features, ranks, own_names(classes), notes


def _leaks(found: Gathered, good: Mask, ranks: Indices) -> list[int]:
    """Counters, if the classes come in blocks; else columns that together are the label again."""
    own = {at: c for at, c in found.features.items() if not isinstance(c, Tags)}
    values = {at: own[at].values()[good] for at in sorted(own.keys() - found.roles.asked)}
    _, firsts, counts = np.unique(ranks, return_index=True, return_counts=True)
    in_blocks = np.mean(np.diff(ranks) != 0) < (1 - np.square(counts / len(ranks)).sum()) / 2
    counters = [at for at, v in values.items() if (np.diff(v) >= 1).all() and in_blocks]
    fixed = {at: v[firsts] for at, v in values.items() if (v == v[firsts][ranks]).all()}
    fixed = {at: by_class for at, by_class in fixed.items() if np.ptp(by_class)}
    return counters + list(fixed) * (len(set(zip(*fixed.values(), strict=True))) == len(firsts))
