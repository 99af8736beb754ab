import pytest

import rebandit as rb
from rebandit._utils.fingerprint import dependencies
from rebandit.specs import registry


def test_every_public_policy_that_wraps_no_other_has_a_name():
    public = {name.lower() for name in rb.__all__ if hasattr(getattr(rb, name), "new_state")}
    assert public - registry.POLICIES.keys() == {
        "bestof",
        "delayed",
        "scaled",
        "trained",
        "warmstart",
    }


def test_a_policys_file_brings_in_neither_other_policies_nor_the_registry():
    path = registry.policy_file("lints")
    assert path.name == "linear.py"
    assert not {"ucb.py", "registry.py"} & {each.name for each in dependencies(path)}


def test_an_unknown_name_is_refused_with_the_known_ones():
    with pytest.raises(rb.InputError, match="'linucb'"):
        registry.policy_file("linucbb")
