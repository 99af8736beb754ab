import pytest
from checkouts import Checkout


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes the tests that share the smoke run, and starts on them at once."""
    for item in items:
        if "smoke_run" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("smoke"))


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project in which nothing has run. Ask it for your own target only."""
    return Checkout.create(tmp_path / "my checkout")


@pytest.fixture(scope="session")
def smoke_run(tmp_path_factory):
    """A copy in which the whole smoke workflow has run once. Tests only read it."""
    checkout = Checkout.create(tmp_path_factory.mktemp("smoke") / "my checkout", committed=True)
    checkout.first_run = checkout.snakemake(cores=8)
    return checkout
