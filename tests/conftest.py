import os
import sys

import pytest
from checkouts import Checkout
from click.testing import CliRunner
from filelock import FileLock

from rebandit.cli.example import write_example
from rebandit.cli.main import cli


def pytest_configure():
    """OpenBLAS's idle threads must sleep at once: spinning, they take the other workers' cores."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Slow tests come last: one process compiles several loops faster than many processes do."""
    for item in items:
        if {"smoke_run", "checkout"} & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: item.get_closest_marker("slow") is not None)


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project in which nothing has run. Ask it for your own target only."""
    return Checkout.create(tmp_path / "my checkout")


@pytest.fixture(scope="session")
def smoke_run(tmp_path_factory):
    """A copy in which the smoke config's `all` and `real_data` have run, once. Only read it."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    checkout, printed = Checkout(shared / "smoke/my checkout"), shared / "smoke/printed.txt"
    with FileLock(shared / "smoke.lock"):
        if not checkout.path.exists():
            Checkout.create(checkout.path, committed=True)
            printed.write_text(checkout.snakemake("all", "real_data", cores=4), "utf-8")
    assert printed.exists(), "the smoke workflow failed on another worker"
    checkout.first_run = printed.read_text("utf-8")
    return checkout


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command in a folder that holds a small clicks.csv, and check its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    write_example(tmp_path / "clicks.csv", n_visits=1500)

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def few_runs(monkeypatch):
    """A fraction of the usual simulation, for tests that evaluate many logs."""
    monkeypatch.setattr("rebandit.evaluation.posterior.budget._COMPILED_STEPS", 16_000)
    monkeypatch.setattr("rebandit.evaluation.posterior.budget._CONTEXT_FREE_FACTOR", 1)
    monkeypatch.setattr("rebandit.evaluation.posterior.budget._LONG_GROWTH", 6)
    monkeypatch.setattr("rebandit.evaluation.posterior.budget._GROWTHS", (1, 1))
