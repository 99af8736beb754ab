"""Checking an agent's header, before anything is made to the sizes that it states."""

import math
from collections.abc import Callable
from operator import call
from typing import Any

from rebandit.checks import LARGEST_VALUE, MOST_ARMS
from rebandit.errors import InputError
from rebandit.logs.pages import LAST_POSITION, MOST_SLOTS

Test = Callable[[Any], bool]


def damaged(what: str) -> InputError:
    return InputError(f"this agent's file is damaged: {what}. Use a copy as save wrote it")


def check_header(header: dict[str, Any], n_arm_features: int | None) -> None:
    share = _number(0, 1)
    _check(
        header,
        "",
        name=_of(str),
        policy=_of(dict, type(None)),
        floor=share,
        exploration=share,
        arms=_list(lambda arm: type(arm) in (str, int, bool) or _number()(arm), MOST_ARMS),
        coding=_of(dict),
        catalogue=_of(dict, type(None)),
        positions=_are_positions,
        slot_effects=_of(dict),
    )
    _check_slot_effects(header["slot_effects"], len(header["arms"]))
    if len({(type(arm), arm) for arm in header["arms"]}) < len(header["arms"]):
        raise damaged("its header names an arm twice")
    _check_coding(header["coding"], "coding.")
    if (catalogue := header["catalogue"]) is not None:
        _check(catalogue, "catalogue.", coding=_of(dict), unshown=_of(dict))
        _check_coding(catalogue["coding"], "catalogue.coding.")
        rows = catalogue["unshown"].values()
        if catalogue["coding"]["width"] != n_arm_features or not all(
            _list(_number())(row) and len(row) == n_arm_features for row in rows
        ):
            raise damaged("its header's catalogue does not fit the arms' features")


def check_policy(stored: dict[str, Any], n_wrappers: int) -> None:
    """`n_wrappers` is how many the arrays show: compiling a deep nest would take for ever."""
    _check(stored, "policy.", kind=_of(str), settings=_of(dict))
    if "kind" in stored["settings"]:
        if not n_wrappers:
            raise damaged("its header's policy does not fit what was learnt")
        check_policy(stored["settings"], n_wrappers - 1)


def _check_slot_effects(effects: dict[str, Any], n_arms: int) -> None:
    path, position, most = "slot_effects.", _whole(LAST_POSITION), LARGEST_VALUE**2
    positive, signed, loss = _number(math.ulp(0), most), _number(-most, most), _number(-most, 0)
    _check(effects, path, least=loss, base=lambda base: base is None or loss(base))
    _check(effects, path, counts=_row(*[_whole(2**63)] * 2))
    effect = signed if effects["base"] is None else positive
    cell = _row(_whole(n_arms - 1), position, positive, signed, _number(0))
    _check(
        effects, path, cells=_list(cell, least=0), effects=_list(_row(position, effect), least=0)
    )
    if [each[0] for each in effects["effects"]] != sorted({each[1] for each in effects["cells"]}):
        raise damaged("its header's slot_effects are not those of the slots that it has seen")


def _are_positions(value: Any) -> bool:
    return _list(_whole(LAST_POSITION), MOST_SLOTS, 0)(value) and value == sorted(set(value))


def _check_coding(coding: dict[str, Any], path: str) -> None:
    flag, number = _of(bool), _number()
    _check(coding, path, columns=_of(list), width=_of(int), constant=flag, sparse=flag)
    _check({"position": None} | coding, path, position=_of(str, type(None)))
    width = int(coding["constant"])
    for at, column in enumerate(coding["columns"]):
        _check(
            column if isinstance(column, dict) else {},
            f"{path}columns[{at}].",
            name=_of(str),
            first=lambda first, width=width: type(first) is int and first == width,  # type: ignore[misc]
            levels=lambda levels: levels is None or _list(_of(str))(levels),
            mean=number,
            spread=_number(math.ulp(0), 2 * LARGEST_VALUE),
            mark=lambda mark: mark in (".", ","),
            fill=lambda fill: fill is None or number(fill),
            flagged=flag,
            optional=flag,
        )
        width += len(column["levels"] or ()) or 1 + column["flagged"]
    if coding["width"] != width:
        raise damaged(f"its header's {path}width is not that of the columns, {width:,}")


def _check(record: dict[str, Any], path: str, /, **tests: Test) -> None:
    for name, test in tests.items():
        if name not in record:
            raise damaged(f"its header lacks {path}{name}")
        if not test(record[name]):
            raise damaged(f"its header's {path}{name} cannot be {ascii(record[name])[:60]}")


def _of(*kinds: type) -> Test:
    return lambda value: type(value) in kinds


def _number(low: float = -LARGEST_VALUE, high: float = LARGEST_VALUE) -> Test:
    return lambda value: type(value) in (int, float) and low <= value <= high


def _whole(most: int) -> Test:
    return lambda value: type(value) is int and 0 <= value <= most


def _list(test: Test, most: float = math.inf, least: int = 1) -> Test:
    return lambda value: (
        type(value) is list and least <= len(value) <= most and all(map(test, value))
    )


def _row(*tests: Test) -> Test:
    return lambda row: type(row) is list and len(row) == len(tests) and all(map(call, tests, row))
