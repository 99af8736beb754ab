# What rules/real_data.smk makes of the config: policies, jobs and files.

from rebandit.specs.registry import make_policy, policy_file
from rebandit_papers.real_data.datasets import DATASETS as REAL_SETS
from rebandit_papers.real_data.datasets import TESTED_TABLES

REAL = config["real_data"]
REAL_LEVEL = config["audit"]["rules"]["level"]
OPEN_BANDIT = REAL["open_bandit"]
CAMPAIGNS = ["all", "men", "women"]
# The policies are made here, so that the jobs depend on their code and not on the registry's.
REAL_POLICIES = {name: make_policy(name, settings) for name, settings in REAL["policies"].items()}
MOST_TESTING_JOBS = 5


def real_policies_code(wildcards):
    return fingerprint(*map(policy_file, REAL_POLICIES))


def open_bandit_logs(*loggers, campaigns=CAMPAIGNS):
    """Logs of the user's full set if the config names one, and else of the retrieved sample."""
    folder = os.path.expanduser(OPEN_BANDIT["folder"] or "results/open_bandit")
    return [
        os.path.join(folder, logger, campaign, f"{campaign}.csv")
        for logger in loggers
        for campaign in campaigns
    ]


def raw_open_bandit_logs(*loggers):
    """Only the full set is a raw input. The sample is a rule's output."""
    return lambda w: (
        open_bandit_logs(*loggers, campaigns=[w.campaign]) if OPEN_BANDIT["folder"] else []
    )


def labelled_file(wildcards):
    return resource(f"labelled/{wildcards.labelled}.csv.gz")


def real_set_file(wildcards):
    return resource(REAL_SETS[wildcards.real_set].file)


def tested_runs(names):
    """The files of the jobs that share these data sets' runs."""
    return [
        f"results/real_data/{name}/tested_{part}.csv"
        for name in names
        for part in parts(min(REAL["tune_and_test"][name]["runs"], MOST_TESTING_JOBS))
    ]


def estimating_plan(wildcards):
    plan = REAL["replay_and_bred"]
    shared = {key: plan[key] for key in ("sizes", "bandwidths", "truth_runs")}
    return shared | plan[wildcards.learner]
