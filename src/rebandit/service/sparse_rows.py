"""A context in one of Vowpal Wabbit's forms, which names only the features that are not 0."""

import math
from collections.abc import Mapping
from typing import Any

from rebandit.errors import InputError
from rebandit.logs.coding import CONSTANT, Coding
from rebandit.logs.labels import LabelIndex, label
from rebandit.readers import spelling
from rebandit.readers.vw.parse import MalformedError, json_features, parse_line
from rebandit.service.cell_coding import write_number
from rebandit.service.row_forms import plain


class SparseRows:
    """A feature is `namespace^name`, and one with a text for its value `namespace^stem=text`."""

    def __init__(self, coding: Coding) -> None:
        self._coding, self._index = coding, LabelIndex(coding.by_name)
        names = list(coding.by_name)
        self._stems = LabelIndex({_stem(name) for name in names if "=" in name})
        self._namespaces = {_namespace(name) for name in names}
        self._with_words = {_namespace(name) for name in names if "=" not in name}
        self._homes = {_stem(name).rpartition("^")[2]: _namespace(name) for name in names}

    def code(self, row: dict[Any, Any] | str) -> list[float]:
        try:
            features = parse_line(row).features if isinstance(row, str) else _of_record(row)
        except MalformedError as error:
            raise InputError(f"the row cannot be read: {error}") from None
        coding, unknown = self._coding, {}
        context = [1.0] * coding.constant + [0.0] * (coding.width - coding.constant)
        for name, value in features.items():
            place = self._index.get(f"^{name}" if name == CONSTANT else name)
            if place is None and "=" in name:  # a number, given as text
                number = spelling.number(name.partition("=")[2], ".")
                if not math.isnan(number) and self._stems.get(_stem(name)) is None:
                    place, value = self._index.get(_stem(name)), number
            if place is None:
                unknown[name] = value
            else:
                write_number(coding.columns[place], value, context)
        if unknown and coding.columns:
            self._check(features, unknown, isinstance(row, str) or "_text" in row)
        return context

    def _check(self, features: Mapping[str, float], unknown: dict[str, float], text: bool) -> None:
        """An unseen word or category counts for nothing, but a misnamed feature is refused."""
        given, n_strays = set(map(_namespace, features)), 0
        for name, value in unknown.items():
            namespace, categorical = _namespace(name), self._stems.get(_stem(name)) is not None
            if categorical and "=" not in name:
                raise InputError(
                    f"{name!r} is the number {label(value)}, but was text in the log, so it would "
                    "not count. Give it as text."
                )
            home = self._homes.get(_stem(name).rpartition("^")[2])
            if not (categorical or namespace in self._namespaces or home is None or home in given):
                raise InputError(
                    f"the row has {name[:60]!r}, which the log had "
                    f"{f'in the namespace {home!r}' if home else 'outside any namespace'}, so it "
                    "would not count. Give the context as it was logged."
                )
            is_word = value == 1 and "=" not in name and namespace in self._with_words
            n_strays += not (categorical or (is_word and (text or namespace)))
        if n_strays == len(features):
            raise InputError(
                f"the row has features such as {next(iter(unknown))[:60]!r}, and the log such as "
                f"{self._coding.columns[0].name!r}, with none in common, so the row would count "
                "as empty. Give the context as it was logged, or {} for none."
            )


def _of_record(row: dict[Any, Any]) -> Mapping[str, float]:
    context = row.get("c")
    is_event = isinstance(context, Mapping) and "_multi" in context
    return json_features(_as_json(plain(context if is_event else row)))


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(name): _as_json(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_json, value))
    return None if isinstance(value, float) and math.isnan(value) else value


def _stem(name: str) -> str:
    return name.partition("=")[0]


def _namespace(name: str) -> str:
    return _stem(name).rpartition("^")[0]
