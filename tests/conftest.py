import os

import pytest
from checkouts import Checkout
from filelock import FileLock


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker starts on the tests that share the smoke run, and the other on the longest."""
    items.sort(key=lambda item: item.get_closest_marker("longest") is None)
    for item in items:
        if "smoke_run" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("smoke"))


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project in which nothing has run. Ask it for your own target only."""
    return Checkout.create(tmp_path / "my checkout")


@pytest.fixture(scope="session")
def smoke_run(tmp_path_factory):
    """A copy in which the whole smoke workflow has run, once for all workers. Only read it."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    checkout, printed = Checkout(shared / "smoke/my checkout"), shared / "smoke/printed.txt"
    with FileLock(shared / "smoke.lock"):
        if not checkout.path.exists():
            Checkout.create(checkout.path, committed=True)
            printed.write_text(checkout.snakemake(cores=8), "utf-8")
    assert printed.exists(), "the smoke workflow failed on another worker"
    checkout.first_run = printed.read_text("utf-8")
    return checkout
