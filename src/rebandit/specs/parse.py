"""Policies as the command line and the config write them.

linucb:alpha=0.5,ridge=2    linucb:alpha=[0.1,0.5]      always:Control      fixed:table.csv
mymodule:MyPolicy:rate=0.1  folder/mine.py:MyPolicy     mymodule:MyPolicy+try:rate=[0.1,0.5]
linucb+scaled+warmstart:earlier.csv+delayed:batch=100   page:news,sport,travel
"""

import ast
import math
import re
from collections.abc import Mapping
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from rebandit import checks
from rebandit._utils.user_code import REFERENCE, load, source_files
from rebandit.errors import InputError, refusals_about
from rebandit.evaluation.grid import grid_points
from rebandit.policies.always import Always
from rebandit.policies.base import Policy
from rebandit.policies.best_of import MOST_CANDIDATES, BestOf
from rebandit.policies.custom import as_policy
from rebandit.policies.delayed import Delayed
from rebandit.policies.fixed import Fixed
from rebandit.policies.scaled import Scaled
from rebandit.policies.trained_model import is_model
from rebandit.policies.warm_start import WarmStart
from rebandit.specs.registry import POLICIES, make_policy

_SUFFIX = re.compile(r"\+\s*(?=(?:delayed|scaled|warm[-_]?start|try)\s*(?:[:+]|$))", re.IGNORECASE)
_SUFFIX_SETTINGS = {"delayed": ("batch", "delay"), "warmstart": ("log",), "scaled": ()}
# These have one setting, whose name may be left out. It is text unless it is quoted or bracketed.
_SOLE_SETTING = {"always": "arm", "fixed": "probabilities", "warmstart": "log", "page": "arms"}
_NAMES = (*POLICIES, "page")


class _Part(NamedTuple):
    """A policy or a wrapper: its name, and the values to try for each setting."""

    name: str
    options: dict[str, list[Any]]


def parse_policy(spec: str) -> Policy:
    """The policy that `spec` names.

    >>> parse_policy("linucb:alpha=0.5,ties=random")
    LinUCB(ties='random', alpha=0.5, ridge=1.0)
    """
    return one_policy(candidates(spec, {}))


def one_policy(found: Mapping[str, Policy]) -> Policy:
    return BestOf(found.values()) if len(found) > 1 else next(iter(found.values()))


def candidates(
    spec: str,
    reading: Mapping[str, Any],
    settings: Mapping[str, Any] | None = None,
    try_every_list: bool = False,
) -> dict[str, Policy]:
    """Each combination of the listed settings, by its own spec. `reading` is for earlier logs.

    For user code a list is one value, unless it follows +try or `try_every_list` is set.

    >>> list(candidates("ucb:alpha=[0.1,1]+delayed:batch=5", {}))
    ['ucb:alpha=0.1+delayed:batch=5', 'ucb:alpha=1+delayed:batch=5']
    """
    with refusals_about(f"policy {spec!r}"):
        first, *wrappers = parts = _parts(spec, try_every_list)
        first.options.update({name: [value] for name, value in (settings or {}).items()})
        size = math.prod(len(values) for part in parts for values in part.options.values())
        checks.count("the number of settings to try", size, most=MOST_CANDIDATES)
        read, found = cache(partial(_earlier_log, **reading)), {}
        for chosen in product(*(grid_points(part.options) for part in parts)):
            policy = _made(first, chosen[0], reading)
            for part, values in zip(wrappers, chosen[1:], strict=True):
                if part.name == "delayed":
                    policy = Delayed(policy, **values)
                elif part.name == "scaled":
                    policy = Scaled(policy)
                else:
                    policy = WarmStart(policy, read(str(values["log"])))
            found["+".join(map(_written, parts, chosen))] = policy
        return found


def names_agent(spec: str) -> bool:
    """Whether a spec is the path of a saved agent. After a colon, such a name may be a setting."""
    return spec.lower().endswith(".npz") and (":" not in spec or Path(spec).expanduser().is_file())


def data_files(spec: str) -> list[Path]:
    """The agent, or the tables and earlier logs, that a spec names."""
    if names_agent(spec):
        return [Path(spec).expanduser()]
    with refusals_about(f"policy {spec!r}"):
        parts = [part for part in _parts(spec) if part.name in ("fixed", "warmstart")]
    values = (value for part in parts for each in part.options.values() for value in each)
    return [Path(value).expanduser() for value in values if isinstance(value, str)]


def code_definitions(spec: str) -> list[tuple[Path, str]]:
    """The file of the user code that a spec names, if any, and the rest, which names its parts."""
    first = "" if names_agent(spec) else _SUFFIX.split(spec)[0].strip()
    return [(path, spec.partition(":")[2]) for path in source_files(first)]


def always_spec(*arms: Any) -> str:
    """Of one arm, or of a page."""
    if len(arms) == 1:
        return _written(_Part("always", {}), {"arm": arms[0]})
    return _written(_Part("page", {}), {"arms": list(arms)})


def _parts(spec: str, try_every_list: bool = False) -> list[_Part]:
    first, *suffixes = map(str.strip, _SUFFIX.split(spec))
    if names_agent(first):
        raise InputError(
            "a saved agent is trained already, so only evaluate takes it, with no + after it. "
            "Name a policy, such as linucb. To teach the agent more, use its method learn."
        )
    user, parts = REFERENCE.fullmatch(first), []
    # A user's ucb.py may share a built-in's name, but a setting is never a bare word.
    if user and (_name_of(first) not in _NAMES or source_files(first)):
        tries = try_every_list and "try" not in map(_name_of, suffixes)
        given = {
            name: value if tries and isinstance(value, list) else [value]
            for name, value in parse_settings(user["settings"] or "").items()
        }
        parts.append(_Part(f"{user['module']}:{user['name']}", given))
    elif _name_of(first) in _NAMES:
        parts.append(_builtin(first))
    else:
        raise InputError(
            f"there is no such policy. Choose from {', '.join(_NAMES)}, or name your own as "
            "mymodule:MyPolicy, or a saved agent as NAME.npz"
        )
    for part in map(_builtin, suffixes):
        if part.name == "try":
            parts[0].options.update(part.options)
            continue
        known = _SUFFIX_SETTINGS[part.name]
        if bool(part.options) != bool(known) or part.options.keys() - known:
            raise InputError(f"+{part.name} takes the settings: {', '.join(known) or 'none'}")
        parts.append(part)
    return parts


def _name_of(text: str) -> str:
    return re.sub(r"[-_\s]", "", text.partition(":")[0].lower())


def _builtin(spec: str) -> _Part:
    name, rest = _name_of(spec), spec.partition(":")[2].strip()
    if name in _SOLE_SETTING and rest:
        rest = re.sub(rf"^{_SOLE_SETTING[name]}\s*=\s*", "", rest)
        literal = rest.startswith(("[", "{", "'", '"')) or name == "fixed"
        text = [each.strip() for each in rest.split(",")] if name == "page" else rest
        given = {_SOLE_SETTING[name]: _value(rest) if literal else text}
    else:
        given = parse_settings(rest)
    tries = name not in ("fixed", "page")  # for these, a list is one value
    options = {
        setting: list(value) if isinstance(value, list | tuple) and tries else [value]
        for setting, value in given.items()
    }
    return _Part(name, options)


def parse_settings(text: str, known: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Those of a text such as "d=5,law=ball". `known` has each allowed one's check, or None."""
    settings: dict[str, Any] = {}
    # A comma begins a new setting only before a name and =, so that a value may be a list.
    for item in re.split(r",(?=\s*\w+\s*=)", text) if text.strip() else []:
        name, equals, value = map(str.strip, item.partition("="))
        if not (equals and value and name.isidentifier()):
            raise InputError(f"write each setting as name=value, not {item!r}")
        if name in settings:
            raise InputError(f"{name} is set twice")
        if known is not None and name not in known:
            raise InputError(f"it has no setting {name!r}; it has: {', '.join(known) or 'none'}")
        settings[name] = _value(value)
        if known and known[name]:
            known[name](name, settings[name])
    return settings


def _value(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return {"true": True, "false": False}.get(text, text)


def _written(part: _Part, settings: Mapping[str, Any]) -> str:
    if part.name in _SOLE_SETTING and len(settings) == 1:
        (value,) = settings.values()
        text = list(map(str, value)) if part.name == "page" else str(value)
        bare = f"{part.name}:{','.join(text) if part.name == 'page' else text}"
        same = _builtin(bare).options == {_SOLE_SETTING[part.name]: [text]}
        if same and not _SUFFIX.search(bare):
            return bare
        # A label may itself hold what looks like a suffix.
        return f"{part.name}:" + _SUFFIX.sub(lambda plus: r"\x2b" + plus[0][1:], repr(value))
    listed = ",".join(f"{name}={value!r}" for name, value in settings.items())
    return part.name + f":{listed}" * bool(listed)


def _made(part: _Part, settings: dict[str, Any], reading: Mapping[str, Any]) -> Policy:
    if ":" in part.name:  # user code
        source = load(*part.name.rsplit(":", 1))
        if isinstance(source, type) or hasattr(source, "select") or not is_model(source):
            return as_policy(source, settings)
        if settings.keys() - {"greedy", "arms"}:
            raise InputError("a trained model takes only the settings greedy and arms")
        return Fixed.from_model(source, **settings)
    if part.name == "fixed" and isinstance(path := settings.get("probabilities"), str):
        from rebandit.specs.probability_table import read_probabilities  # slow to import

        return Fixed(read_probabilities(path, bool(reading.get("sort_by_time"))))
    if part.name == "page":
        if not isinstance(arms := settings.get("arms"), list | tuple):
            raise InputError("page needs its arms, best first, as in page:news,sport,travel")
        return Always(list(arms))
    return make_policy(part.name, settings)


def _earlier_log(path: str, **reading: Any) -> Any:
    from rebandit.readers.read import read_log  # slow to import, and seldom needed

    return read_log(path, **reading)
