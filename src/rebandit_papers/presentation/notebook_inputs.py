"""The notebooks that the workflow runs, and what each reads. The Snakefile imports this."""

import json
import re
import tempfile
from pathlib import Path

from rebandit._utils.files import PathLike
from rebandit._utils.fingerprint import fingerprint

CAPTIONS = {
    "overview": "The verdict on every claim of both papers, and how much the readings matter.",
    "chou2014": "Chou et al. 2014: each figure and table beside the published one.",
    "nicol2014": "Nicol et al. 2014: each figure beside the published one, and non-stationarity.",
    "real_data": "Both papers' protocols on real data other than Yahoo's.",
    "theory": "The theorems of both papers, measured step by step.",
}


def shown_files(notebook: PathLike) -> list[str]:
    """The files under paper_outputs/ that a notebook displays, read off its calls."""
    calls = re.findall(r"""show_(figure|table)\(\s*["']([\w/]+)""", _code(notebook))
    names = [f"{stem}.{'png' if kind == 'figure' else 'md'}" for kind, stem in calls]
    return [*names, "claims.csv", "claims.md", "provenance.json"]


def code_fingerprint(notebook: PathLike) -> str:
    """The fingerprint of a notebook's code cells and of all that they import."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "cells.py")
        # IPython's magics are not Python, and would hide the imports.
        script.write_text(re.sub(r"(?m)^( *)[%!].*", r"\1pass", _code(notebook)), "utf-8")
        return fingerprint(script)


def _code(notebook: PathLike) -> str:
    cells = json.loads(Path(notebook).read_bytes())["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
