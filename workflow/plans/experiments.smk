# What rules/experiments.smk makes of an entry of the config's `experiments`.

import re
from hashlib import sha256

from rebandit.specs.parse import data_files as policy_files
from rebandit_papers.experiments.entry import completed, open_environment
from rebandit_papers.experiments.environments import data_files as environment_files

EXPERIMENTS = {name: completed(own, SEED) for name, own in config.get("experiments", {}).items()}
EXPERIMENT_KINDS = {"environment": "environments", "policy": "policies", "estimator": "estimators"}
# Many jobs share a spec, whose fingerprint reads all that its file imports.
code_of_spec = cache(user_code)


def file_name_of(spec):
    """From the text alone, so that a change to the rest of the entry leaves a job's files be."""
    words = re.sub(r"[^A-Za-z0-9]+", "_", spec)[:40]
    return f"{words}.{sha256(spec.encode()).hexdigest()[:10]}"


def experiment_specs(wildcards):
    """A job's environment, its policy and any estimator, as written."""
    entry = EXPERIMENTS[wildcards.experiment]
    return {
        kind: next(spec for spec in entry[key] if file_name_of(spec) == name)
        for kind, key in EXPERIMENT_KINDS.items()
        if (name := wildcards.get(f"{kind}_id"))
    }


def experiment_values(*keys):
    return lambda w: {key: EXPERIMENTS[w.experiment][key] for key in keys} | experiment_specs(w)


def experiment_code(wildcards):
    return [each for spec in experiment_specs(wildcards).values() for each in code_of_spec(spec)]


def experiment_data(wildcards):
    specs = experiment_specs(wildcards)
    named = EXPERIMENTS[wildcards.experiment]["depends_on"] if experiment_code(wildcards) else []
    files = [*environment_files(specs["environment"]), *policy_files(specs["policy"])]
    return [*files, *map(os.path.expanduser, named)]


def trial_run(wildcards):
    """For `params:`, so that a change to a file that a user's environment reads reruns its jobs."""
    entry, spec = EXPERIMENTS[wildcards.experiment], experiment_specs(wildcards)["environment"]
    trial = open_environment(spec, entry["steps"], entry["seed"]).trial
    return [f"{value:.9g}" for value in trial.checksum]


def experiment_files(output, *kinds):
    """The output of each job of an experiment, the last kind changing fastest."""

    def files(wildcards):
        entry = EXPERIMENTS[wildcards.experiment]
        names = {
            f"{kind}_id": [*map(file_name_of, entry[EXPERIMENT_KINDS[kind]])] for kind in kinds
        }
        return expand(output, experiment=wildcards.experiment, **names)

    return files
