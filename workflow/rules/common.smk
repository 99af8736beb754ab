# What every stage shares: the config's check, paths, and what makes a job run again.

import os
import shlex
import sys
from functools import cache
from uuid import uuid4

# Jobs run this checkout's code, whichever copy of rebandit the environment has installed.
sys.path.insert(0, str(ROOT / "src"))
os.environ.update(
    PYTHONPATH=os.pathsep.join(filter(None, [str(ROOT / "src"), os.getenv("PYTHONPATH")]))
)

# jsonschema imports this if Jupyter has installed it, which takes seconds. No schema here needs it.
sys.modules.setdefault("rfc3987_syntax", None)

from jsonschema import ValidationError
from snakemake.utils import validate

from rebandit._utils.fingerprint import fingerprint
from rebandit_papers import captions, stated
from rebandit_papers.long_runs import config_behind
from rebandit_papers.tidy import parts
from rebandit_papers.workflow.run_lock import mark_alive
from rebandit_papers.workflow.user_entries import entry_problems, identity, user_code

# Snakemake starts jobs with this path unquoted, so one that holds a space goes through PATH.
if shlex.quote(sys.executable) != sys.executable:
    interpreter_folder, sys.executable = os.path.split(sys.executable)
    os.environ.update(PATH=os.pathsep.join([interpreter_folder, *os.get_exec_path()]))


def refuse_config(*problems):
    raise WorkflowError("\n  ".join(["The config was refused:", *problems])) from None


try:
    validate(config, "../schemas/config.yaml", set_default=False)
except WorkflowError as error:
    # Its own message prints the whole schema and the whole config.
    if not isinstance(cause := error.__context__, ValidationError):
        raise
    refuse_config(f"{'.'.join(map(str, cause.absolute_path)) or 'at the top'}: {cause.message}")
if problems := entry_problems(config):
    refuse_config(*problems)

SEED = config["seed"]
# Each stage adds its short targets, with their files. The default run makes all of the first kind.
TARGETS, LONG_TARGETS = {}, {}
ASKED_OF_LONG_RUNS = set()

# The input of every job that follows no other. It is newer than a fresh clone's committed outputs,
# which therefore count as not yet made.
FIRST_RUN = "results/first_run"
if not os.path.exists(FIRST_RUN):
    os.makedirs("results", exist_ok=True)
    Path(FIRST_RUN).write_text(uuid4().hex)


wildcard_constraints:
    part=r"\d+of\d+",


def code_of(script):
    """For `params:`, so that an edit to anything that a script imports reruns its jobs."""
    once = cache(lambda: fingerprint(ROOT / f"workflow/scripts/{script}.py"))
    return lambda _: once()


def content_of(*files):
    """For `params:`, so that a raw input reruns its jobs even if an older file replaces it.

    Each of `files` is a path, a list of paths, or a function of the wildcards that gives either.
    """

    def digest(wildcards):
        given = [each(wildcards) if callable(each) else each for each in files]
        return identity(
            path for each in given for path in ([each] if isinstance(each, str) else each)
        )

    return digest


def resource(name):
    """A raw input, by a relative path where possible, so that moving the checkout reruns nothing."""
    path = ROOT / "resources" / name
    return str(path.relative_to(ROOT) if ROOT.resolve() == Path.cwd().resolve() else path)


def published(name):
    return resource(f"published/{name}.csv")


def final(stem, *suffixes):
    """Files of paper_outputs/. The report shows them under their rule's `params.caption`."""
    folder, _, name = stem.rpartition("/")
    shown = {"caption": str(ROOT / "workflow/report/caption.rst"), "category": folder or "audit"}
    paths = {f"paper_outputs/{stem}.{each}": {"output": name, "format": each} for each in suffixes}
    return [report(path, labels=labels, **shown) for path, labels in paths.items()]


def figure_files(stem):
    return final(stem, "csv", "pdf", "png")


def table_files(stem):
    return final(stem, "csv", "md", "tex")


def default_outputs():
    """The files of the default run's short targets so far."""
    return list(dict.fromkeys(str(path) for files in TARGETS.values() for path in files))


def whole_machine(wildcards):
    """The threads of a job that measures speed. On a cluster it asks for a node instead."""
    try:
        return workflow.cores
    except WorkflowError:
        return 1


def ask_of_long_runs(files):
    """The input of a long run's target, which notes that this run was asked for it."""
    return lambda _: ASKED_OF_LONG_RUNS.update(map(str, files)) or files


def after_long_runs(wildcards):
    """An input of a job that reads the long runs' tables as they stand.

    It does not ask for them, but waits for those that this run was asked for.
    """
    if ASKED_OF_LONG_RUNS:
        checkpoints.finish_long_runs.get()
    return []


def as_they_stand(*names):
    """For `params:`, the path and digest of committed files. As inputs they would have to be made."""

    def found(wildcards):
        paths = {name: Path("paper_outputs", name) for name in names}
        paths = {name: path if path.exists() else ROOT / path for name, path in paths.items()}
        return {
            name: (str(path), identity([path])) for name, path in paths.items() if path.exists()
        }

    return found
