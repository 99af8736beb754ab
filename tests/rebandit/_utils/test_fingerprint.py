import ast
from pathlib import Path

import pytest

import rebandit as rb
from rebandit._utils.fingerprint import dependencies, fingerprint, fingerprint_of

PACKAGE = Path(rb.__file__).parent
PLAIN = "def f(x):\n    return x + 1\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ('"""A module."""\n\n\ndef f(x):\n    """A function."""\n    return x + 1\n', True),
        ("# why\ndef f(\n    x,\n):\n    return (x + 1)  # and why\n", True),
        ("def f(x):\n    return x + 2\n", False),
        ("def f(x):\n    return x + 1.0\n", False),
        ('def f(x):\n    return x + 1\nNAME = "text"\n', False),
        ("def f(x:\n", False),
    ],
)
def test_only_a_change_of_meaning_counts(tmp_path, text, same):
    before = fingerprint(write(tmp_path, {"mine.py": PLAIN}))
    assert (fingerprint(write(tmp_path, {"mine.py": text})) == before) == same


@pytest.mark.parametrize(
    "statement",
    [
        "import tools.helper",
        "import os, tools.helper as helper",
        "from tools import helper",
        "from tools.helper import f",
        "from tools.helper import *",
        "from . import helper",
        "from .helper import f",
        "from ..tools.helper import f",
        "x = 1; from tools import (\n    other,  # )\n    helper as h,\n)",
        "def later():\n    try:\n        pass\n    except OSError:\n        from . import helper",
        "import importlib\nhelper = importlib.import_module('tools.helper')",
        "helper = __import__('tools.helper')",
    ],
)
def test_no_form_of_import_escapes(tmp_path, statement):
    files = {"tools/mine.py": statement, "tools/__init__.py": "", "tools/unused.py": PLAIN}
    mine = write(tmp_path, files | {"tools/helper.py": "import deep", "deep.py": PLAIN})
    assert tmp_path / "tools/unused.py" not in dependencies(mine)
    before = fingerprint(mine)
    write(tmp_path, {"deep.py": PLAIN.replace("1", "2")})
    assert fingerprint(mine) != before


def test_a_package_on_the_way_counts_and_an_installed_one_does_not(tmp_path):
    files = {
        "mine.py": "import numpy, json, tools.helper",
        "tools/__init__.py": "",
        "tools/helper.py": "",
    }
    assert dependencies(write(tmp_path, files)) == {tmp_path / name for name in files}


def test_packages_installed_outside_the_environment_do_not_count(tmp_path, monkeypatch):
    mine = write(tmp_path, {"mine.py": "import extra", "user/site-packages/extra.py": ""})
    monkeypatch.syspath_prepend(tmp_path / "user/site-packages")
    assert dependencies(mine) == {mine}


def test_a_policy_depends_on_its_kernels_and_not_on_other_policies():
    found = {
        path.relative_to(PACKAGE).as_posix()
        for path in dependencies(PACKAGE / "policies/linear.py")
    }
    assert {"kernels/ridge.py", "kernels/lanes.py", "checks.py", "errors.py"} <= found
    assert not {"policies/ucb.py", "policies/pseudo_reward.py", "__init__.py"} & found


def test_the_public_package_brings_in_every_name_that_it_offers(tmp_path):
    found = dependencies(write(tmp_path, {"mine.py": "import rebandit as rb"}))
    modules = {getattr(rb, name).__module__ for name in rb.__all__}
    assert {PACKAGE.parent / f"{module.replace('.', '/')}.py" for module in modules} <= found


@pytest.mark.parametrize("statement", ["import rebandit", "from rebandit import LinUCB"])
def test_a_lazy_import_is_followed_to_its_kernels(tmp_path, statement):
    found = dependencies(write(tmp_path, {"mine.py": statement}))
    assert {PACKAGE / "policies/linear.py", PACKAGE / "kernels/ridge.py"} <= found


def test_a_new_built_in_policy_changes_only_what_imports_the_registry():
    lists = {PACKAGE / "__init__.pyi", PACKAGE / "policies/__init__.py"}
    for path in PACKAGE.glob("*/**/*.py"):
        found = dependencies(path)
        if path not in lists and PACKAGE / "specs/registry.py" not in found:
            assert not lists & found, path


def test_no_module_hides_an_import():
    """Only users' modules, and the policies that a stored learner may name, come by name."""
    by_name = {
        path.relative_to(PACKAGE.parent).as_posix()
        for path in PACKAGE.parent.glob("rebandit*/**/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Name | ast.Attribute)
        and ast.unparse(node).endswith(("import_module", "__import__", "resolve_name"))
    }
    assert by_name == {"rebandit/policies/__init__.py", "rebandit/_utils/user_code.py"}


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("def f(): return 0\ndef g(): return EDITED", False),
        ("def f(): return 0\n@dataclass\nclass G: x = EDITED", False),
        ("def f(): return 0\nif __name__ == '__main__': print(EDITED)", False),
        ("def f(): return EDITED", True),
        ("def f(): return g()\ndef g(): return H\nclass H: x = EDITED", True),
        ("def f(): return N\nN = EDITED", True),
        ("def g(): return EDITED\nf = g", True),
        ("def f(): return TABLE[0]\n@register\ndef g(): return EDITED", True),
        ("def f(name): return globals()[name]\ndef g(): return EDITED", True),
        ("def f(): return Base.__subclasses__()\nclass G(Base): x = EDITED", True),
        ("def f(): return joblib.load('g.pkl')\nclass G: x = EDITED", True),
        ("from kinds import Base\ndef f(): return Base.all[0]\nclass G(Base): x = EDITED", True),
        ("def f(kernel): return 0\nclass Named: x = EDITED", True),
        ("def __getattr__(name): return EDITED", True),
        ("def f(): return 0\nif __name__ == '__main__': pass\nelse: N = EDITED", True),
        ("import helper\ndef f(): return helper.h()\ndef g(): return EDITED", True),
        ("def f(: EDITED", True),
    ],
)
def test_a_name_depends_on_what_it_can_reach(tmp_path, text, counts):
    helper = {"helper.py": "def h():\n    from mine import g\n    return g()"}
    helper["kinds.py"] = "class Base:\n    def __init_subclass__(cls): cls.all.append(cls)"
    files = ({"mine.py": text.replace("EDITED", value)} | helper for value in "12")
    before, after = (fingerprint_of(write(tmp_path, each), "f:kernel=Named") for each in files)
    assert (before != after) == counts
