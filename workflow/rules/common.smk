# What every stage shares: the config's check, paths, and what makes a rule run again.

import os
import re
import shlex
import sys
from hashlib import sha256

# Jobs run this checkout's code, whichever copy of rebandit the environment has installed.
sys.path.insert(0, str(ROOT / "src"))
os.environ["PYTHONPATH"] = os.pathsep.join(
    filter(None, [str(ROOT / "src"), os.environ.get("PYTHONPATH")])
)

# A job's threads are its rule's. BLAS reads this when NumPy is first imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

# jsonschema imports this if Jupyter has installed it, which takes seconds. No schema here needs it.
sys.modules.setdefault("rfc3987_syntax", None)

from snakemake.iocontainers import Snakemake

from rebandit._utils.fingerprint import fingerprint
from rebandit.specs.parse import code_files
from rebandit_papers.workflow.job import preload_libraries, run_job
from rebandit_papers.workflow.own_work import own_work_problems
from rebandit_papers.workflow.raw_inputs import identity
from rebandit_papers.workflow.run_lock import mark_alive
from rebandit_papers.workflow.settings import config_problems
from rebandit._utils.parallel import processor_count

# Snakemake starts a cluster's jobs with this path unquoted, so one that holds a space goes through PATH.
if shlex.quote(sys.executable) != sys.executable:
    interpreter_folder, sys.executable = os.path.split(sys.executable)
    os.environ["PATH"] = os.pathsep.join([interpreter_folder, os.environ["PATH"]])

if problems := config_problems(config, ROOT / "workflow/schemas") or own_work_problems(config):
    raise WorkflowError("The config was refused:\n  " + "\n  ".join(problems))

# Jobs that share a processor finish no sooner, and spoil each other's recorded times.
if workflow.is_main_process and workflow.nodes is None:
    workflow.register_resource("_cores", min(workflow.cores, processor_count()))

SEED = config["seed"]
SCRIPTS = ROOT / "workflow/scripts"
# Targets that `rule all` leaves out; a stage adds the names of its own.
OPTIONAL_TARGETS = set()


onstart:
    mark_alive()
    preload_libraries()


def job(given):
    """Every rule's `run:`. It runs the rule's script, which gets `snakemake` as under `script:`."""
    parts = ("input", "output", "params", "wildcards", "threads", "resources", "log")
    described = Snakemake(*map(given.get, parts), {}, given["rule"], None)
    if not run_job(SCRIPTS / f"{described.params.script}.py", described):
        raise WorkflowError(f"The job failed. Its log is {described.log.text}")


def own_code(*references):
    """For `params:`, so that an edit to a user's module, or to what it imports, reruns the rule."""
    return fingerprint(*(path for each in references for path in code_files(each)))


def resource(name):
    """A raw input, by a relative path where possible, so that moving the checkout reruns nothing."""
    path = ROOT / "resources" / name
    return str(path.relative_to(ROOT) if ROOT.resolve() == Path.cwd().resolve() else path)


def final(stem, *suffixes):
    """Files of paper_outputs/. The report shows them under their rule's `params.caption`."""
    folder, _, name = stem.rpartition("/")
    paths = []
    for suffix in suffixes:
        entry = {
            "caption": str(ROOT / "workflow/report/caption.rst"),
            "category": folder or "audit",
            "labels": {"output": name, "format": suffix},
        }
        paths.append(report(f"paper_outputs/{stem}.{suffix}", **entry))
    return paths


def as_they_stand(names):
    """For `params:`, the paths and digests of optional outputs. As inputs they would have to be made."""
    paths = {name: Path("paper_outputs", name) for name in names}
    found = {name: path if path.exists() else ROOT / path for name, path in paths.items()}
    return {
        name: (str(path), sha256(path.read_bytes()).hexdigest())
        for name, path in found.items()
        if path.exists()
    }


def default_outputs():
    """The inputs of every short target, which is a rule without outputs.

    Short targets list intermediates too. Were only the committed paper_outputs/ asked for, a fresh
    clone would have nothing to do.
    """
    targets = [each for each in workflow.rules if not each.output]
    wanted = [each for each in targets if each.name not in OPTIONAL_TARGETS | {"all"}]
    return list(dict.fromkeys(str(path) for each in wanted for path in each.input))
