import os
import platform
import shutil
import subprocess
import sys

import pytest
from checkouts import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def benchmarks(tmp_path):
    """Run a copy of the benchmarks, so that no test can touch the committed pages."""
    skipped = shutil.ignore_patterns("results")
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks", ignore=skipped)

    def run(*arguments):
        command = [sys.executable, "-m", "benchmarks", *arguments]
        variables = os.environ | {"PYTHONPATH": str(ROOT / "src")}
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("output", [[], ["--output", "benchmarks/results"]])
def test_a_quick_run_may_not_replace_the_real_pages(benchmarks, tmp_path, output):
    result = benchmarks("decisions", "--quick", *output)
    assert result.returncode == 2
    assert "Add --output" in result.stderr
    assert not (tmp_path / "benchmarks/results").exists()


@pytest.mark.parametrize("fault", ["raise ValueError", "import os; os._exit(9)"])
def test_a_failure_is_reported_and_the_other_pages_are_written(benchmarks, tmp_path, fault):
    (tmp_path / "benchmarks/replay.py").write_text(fault)
    result = benchmarks("replay", "decisions", "--quick", "--output", "pages")
    assert result.returncode == 1
    assert result.stderr.endswith("python -m benchmarks replay\n")
    (page,) = (tmp_path / "pages").iterdir()
    assert page.name == "decisions.md"
    for words in ("A quick run", "simulated", "| all 0.2 ", f"Python {platform.python_version()}"):
        assert words in page.read_text("utf-8")
