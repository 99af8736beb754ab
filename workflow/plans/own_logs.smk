# What rules/own_logs.smk makes of an entry of the config's `evaluations`.

from rebandit_papers.workflow.user_entries import files_of_entry, specs_of_entry

OWN_LOGS = config["evaluations"]
# The options of an entry that `rebandit train` does not take.
EVALUATION_OPTIONS = (
    "policies method level horizon control replicates jitter window propensity_floor".split()
)


def own_log_files(wildcards):
    return files_of_entry(OWN_LOGS[wildcards.evaluation])


def own_log_code(wildcards):
    return user_code(*specs_of_entry(OWN_LOGS[wildcards.evaluation]))


def own_log_memory(wildcards, input):
    return 1000 + int(3 * input.size_mb)


def own_entry(wildcards, *left_out):
    entry = {"seed": 0, **OWN_LOGS[wildcards.evaluation]}
    # The agent that is scored is the one that is trained. Replay and BRED score none.
    if "floor" in entry.get("train", {}) and entry.get("method") not in ("replay", "bred"):
        entry.setdefault("floor", entry["train"]["floor"])
    return {key: value for key, value in entry.items() if key not in ("depends_on", *left_out)}
