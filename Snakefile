from pathlib import Path

ROOT = Path(workflow.basedir)


configfile: ROOT / "config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/chou2014.smk"
include: "workflow/rules/nicol2014.smk"
include: "workflow/rules/dynamics.smk"
include: "workflow/rules/yahoo.smk"
include: "workflow/rules/theory.smk"
include: "workflow/rules/audit.smk"
include: "workflow/rules/real_data.smk"
include: "workflow/rules/search.smk"
include: "workflow/rules/study.smk"
include: "workflow/rules/own_logs.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/review.smk"
include: "workflow/rules/rule_times.smk"
include: "workflow/rules/targets.smk"


rule all:
    default_target: True
    input:
        default_outputs(),


onstart:
    mark_alive()
