"""A classification table: a column of labels, and features read as a log's are."""

from dataclasses import replace
from typing import Any

from rebandit._utils.formatting import listed
from rebandit.checks import Indices
from rebandit.logs.labels import in_order, own_names
from rebandit.readers.read import open_source
from rebandit.readers.tables.assemble import feature_notes
from rebandit.readers.tables.bad_rows import good_rows
from rebandit.readers.tables.features import Features, build_features
from rebandit.readers.tables.gather import gather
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
    features = build_features(table, found.features, good, options.scale)
    notes = [*table.notes, *feature_notes(found, features.coding, options), *table.warnings]
    ranks = labels.ranks(classes)[labels.values()[good]]
    return features, ranks, own_names(classes), notes
