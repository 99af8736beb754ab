# What rules/study.smk makes of the config: cases, files and captions.

from rebandit_papers.study.environments import ENVIRONMENTS
from rebandit_papers.study.settings import cases as study_cases

STUDY = config["study"]
STUDY_CASES = [case for name, model in STUDY["models"].items() for case in study_cases(name, model)]
STUDY_CAPTIONS = captions.study_captions(
    STUDY, [name for name, each in ENVIRONMENTS.items() if each.data]
)


def study_model(wildcards):
    return STUDY["models"][wildcards.environment]


def study_data(wildcards):
    data = ENVIRONMENTS[wildcards.environment].data
    return [resource(data)] if data else []


def study_files(name):
    return [f"results/study/{case.environment}/{case.name}/{name}" for case in STUDY_CASES]
