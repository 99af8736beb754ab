"""The command as a process of its own: its imports, its terminal, Ctrl-C, and the wheel."""

import ast
import json
import os
import pty
import re
import signal
import subprocess
import sys
import termios
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "src")}
SLOW = """
import time

class Slow:
    def select(self, context):
        time.sleep(0.002)
        return 0

    def update(self, context, arm, reward):
        pass
"""

pytestmark = [pytest.mark.usefixtures("run"), pytest.mark.slow]


def imports_of(*arguments, environment=ENVIRONMENT):
    command = [sys.executable, "-X", "importtime", "-m", "rebandit", *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}, done.stdout


def third_parties(folder):
    """The packages that any module imports, at its top or inside a function."""
    names = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - {"rebandit", *sys.stdlib_module_names}


def test_help_loads_no_numerical_library():
    imported, shown = imports_of("--help")
    assert "evaluate" in shown
    assert "click" in imported
    assert "numpy" not in imported


def test_replay_of_a_csv_runs_from_the_wheel_alone_and_loads_nothing_slow(tmp_path):
    build = [sys.executable, "-m", "uv", "build", "--wheel", "--python", sys.executable]
    subprocess.run([*build, "--out-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)

    def modules(folder):
        return {path.relative_to(folder) for path in folder.rglob("*.py")}

    library = {name for name in modules(ROOT / "src") if name.parts[0] == "rebandit"}
    assert modules(site) == {name for name in library if name.parts[1] != "papers"}
    (details,) = site.glob("*.dist-info")
    assert "rebandit = rebandit.cli.main:main" in (details / "entry_points.txt").read_text()
    lines = (details / "METADATA").read_text().splitlines()
    required = [line for line in lines if line.startswith("Requires-Dist") and "extra" not in line]
    names = {re.split("[<>=]", line.split()[1])[0].replace("-", "_") for line in required}
    names = {name.replace("python_dateutil", "dateutil") for name in names}
    # Only those who ask for a DataFrame, or whose model was trained on one, need its library.
    assert names == third_parties(site) - {"pandas", "polars"}
    assert (site / "rebandit/reporting/page.html").is_file()
    imported, shown = imports_of(
        *("evaluate", "clicks.csv", "-p", "ucb", "--method", "replay", "--json"),
        environment=os.environ | {"PYTHONPATH": str(site)},
    )
    assert json.loads(shown)["events"] == 1500
    assert not imported & {"pandas", "scipy.stats", "matplotlib", "snakemake", "IPython"}


def test_terminal_shows_progress_and_ctrl_c_ends_cleanly():
    Path("slow.py").write_text(SLOW)
    Path("long.csv").write_text("arm,reward\n" + "a,1\nb,0\n" * 20_000)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    arguments = ["evaluate", "long.csv", "-p", "slow:Slow", "--method", "replay", "--plot", "p.png"]
    with subprocess.Popen(
        [sys.executable, "-m", "rebandit", *arguments],
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=theirs,
        # A test run in the background would pass on that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(theirs)
        shown = b""
        while b"events/s" not in shown:
            shown += os.read(ours, 1024)
        process.send_signal(signal.SIGINT)
        while b"Interrupted." not in shown:
            shown += os.read(ours, 1024)
        assert process.communicate()[0] == b""
    os.close(ours)
    assert process.returncode == 130
    assert b"Traceback" not in shown
    assert not list(Path().glob("*p.png"))
