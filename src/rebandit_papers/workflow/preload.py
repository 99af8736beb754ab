"""Imported once by the server that forks the jobs: work that each would otherwise repeat."""

import gc
from pathlib import Path

import numba
import seaborn  # noqa: F401
import snakemake.cli  # noqa: F401

import rebandit.policies
from rebandit._utils.fingerprint import fingerprint

numba.core.registry.cpu_target.target_context.refresh()
# Parsed files are remembered by their content, so this never goes stale.
fingerprint(Path(rebandit.policies.__file__))
# Or a job's collector would copy every page that it shares with the server.
gc.freeze()
