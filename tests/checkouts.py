"""Scratch copies of the project, in which tests drive the real Snakefile on the smoke config."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
SOURCES = (
    "article",
    "config",
    "docs",
    "examples",
    "notebooks",
    "profiles",
    "resources",
    "src",
    "workflow",
)


class Checkout:
    def __init__(self, path):
        self.path = path

    @classmethod
    def create(cls, path, committed=False):
        """With `committed`, paper_outputs/ comes along, as it does in a clone."""
        for folder in (*SOURCES, *["paper_outputs"] * committed):
            if (ROOT / folder).is_dir():
                shutil.copytree(ROOT / folder, path / folder)
        for file in ("Snakefile", "Makefile", "pyproject.toml", "requirements.lock"):
            shutil.copy2(ROOT / file, path)
        return cls(path)

    def copy_to(self, path):
        shutil.copytree(self.path, path, symlinks=True)
        return Checkout(path)

    def arguments(self, *targets, cores=1, overlay=None):
        configs = ["config/smoke.yaml"]
        if overlay is not None:
            (self.path / "overlay.yaml").write_text(yaml.safe_dump(overlay))
            configs.append("overlay.yaml")
        return [*targets, "--configfile", *configs, "--cores", str(cores)]

    def snakemake(self, *targets, cores=1, overlay=None, fails=False):
        """Run Snakemake and return what it printed. `overlay` is a dict of config values."""
        arguments = self.arguments(*targets, cores=cores, overlay=overlay)
        return self.run([sys.executable, "-m", "snakemake", *arguments], fails)

    def planned(self, *targets, overlay=None):
        """The names of the rules that a run would execute."""
        return rules_in(self.snakemake(*targets, "--dry-run", overlay=overlay))

    def run(self, command, fails=False):
        done = subprocess.run(
            command,
            cwd=self.path,
            env=self.environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode != 0) == fails, done.stdout[-6000:]
        return done.stdout

    def environment(self):
        dropped = ("MAKEFLAGS", "NUMBA_DISABLE_JIT", "PYTHONDONTWRITEBYTECODE")
        inherited = {key: value for key, value in os.environ.items() if key not in dropped}
        return {**inherited, "PYTHONPATH": str(self.path / "src")}

    def output(self, name):
        return self.path / "paper_outputs" / name


def rules_in(printed):
    return set(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", printed, re.MULTILINE))
