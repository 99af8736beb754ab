"""The examples in the README, the user's pages and the how-to notebook run as written.

On a page, every `python` block runs, in order and in one namespace; one that begins with the
comment `# name.py` is saved under that name too. In `sh` blocks, the `rebandit` and `python -m`
lines run. A `text` block that follows one must be in its output. The folder starts with the demo's
log as clicks.csv.
"""

import inspect
import json
import math
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

import rebandit as rb
from rebandit.cli.example import write_example
from rebandit.cli.main import cli

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "resources/example_clicks.csv"
REFERENCE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
PAGES = ("how-to", "service", "pages", "models", "logs", "log-checks", "reference")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
NUMBER = re.compile(r"(?<!\S)[-+]?\d[\d,]*(?:\.\d+)?(?=%?(?!\S))")


def run_command(line):
    result = CliRunner().invoke(cli, shlex.split(line, comments=True)[1:], catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    return result.stdout


def assert_shows(output, shown):
    """The same words in the same order, with numbers that may have moved a little."""
    words = map(re.escape, NUMBER.sub("NUMBER", shown).split())
    found = re.search(r"\s+".join(words).replace("NUMBER", f"({NUMBER.pattern})"), output)
    assert found, f"the page shows\n{shown}\nbut the command prints\n{output}"
    for pair in zip(NUMBER.findall(shown), found.groups(), strict=True):
        old, new = (float(number.replace(",", "")) for number in pair)
        assert math.isclose(old, new, abs_tol=0.02, rel_tol=0.25 * (abs(old) > 1)), output


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in PAGES)])
def test_examples_of_page_run(page, tmp_path, monkeypatch):
    text = (ROOT / page).read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    if "--save clicks.csv" not in text:
        shutil.copy(EXAMPLE, "clicks.csv")
    namespace, output, ran = {"__name__": "__main__"}, "", 0
    for language, code in BLOCK.findall(text):
        commands = re.findall(
            r"^(?:\$ )?(?:\.venv/bin/)?(rebandit .*)", code.replace("\\\n", ""), re.M
        )
        for arguments in re.findall(r"^python (-m .*)", code, re.M):
            subprocess.run([sys.executable, *shlex.split(arguments)], check=True)
        if language == "python":
            if name := re.match(r"# (\w+\.py)\n", code):
                Path(name[1]).write_text(code, encoding="utf-8")
            exec(compile(code, page, "exec"), namespace)
        elif language == "text" and output:
            assert_shows(output, code)
        output = (
            "".join(map(run_command, commands)) if language in ("sh", "bash", "console") else ""
        )
        ran += language == "python" or bool(output)
    assert ran or page == "README.md"


@pytest.mark.slow
def test_notebook_runs_in_a_clone_and_reaches_a_decision(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "src"))
    notebook = nbformat.read(ROOT / "notebooks/evaluate_your_log.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "notebooks"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert any(output.get("text", "").startswith("Deploy ") for output in outputs)


def test_example_log_is_the_one_that_demo_saves(tmp_path):
    write_example(tmp_path / "clicks.csv")
    assert (tmp_path / "clicks.csv").read_text() == EXAMPLE.read_text()


@pytest.mark.parametrize("name", rb.__all__)
def test_reference_gives_each_public_name_with_its_signature(name):
    public = getattr(rb, name)
    expected = f"`{name}`"
    if not (isinstance(public, type) and issubclass(public, Exception)):
        parameters = inspect.signature(public).parameters.values()
        shown = [each for each in parameters if each.name != "ties" and each.name[0] != "_"]
        bare = [each.replace(annotation=each.empty) for each in shown]
        expected = f"`{name}{inspect.Signature(bare)}`"
    assert expected in REFERENCE


@pytest.mark.parametrize("command", cli.commands)
def test_reference_gives_each_option_and_json_field(command, tmp_path):
    options = [name for each in cli.commands[command].params for name in each.opts if "-" in name]
    assert [option for option in options if not re.search(f"`{option}[` ]", REFERENCE)] == []
    fields = set()
    if command != "demo":
        output = f"-o {shlex.quote(str(tmp_path / 'agent.npz'))}" * (command == "train")
        shown = run_command(f"rebandit {command} {shlex.quote(str(EXAMPLE))} {output} --json")
        json.loads(shown, object_hook=fields.update)
    pages = REFERENCE + (ROOT / "docs/report.md").read_text(encoding="utf-8")
    assert [field for field in fields if f"`{field}`" not in pages] == []
