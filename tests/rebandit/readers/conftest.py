import pytest


@pytest.fixture
def table_file(tmp_path):
    """Write text or bytes to a file called log.csv."""

    def write(content):
        path = tmp_path / "log.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
