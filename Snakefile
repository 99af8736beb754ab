from pathlib import Path

ROOT = Path(workflow.basedir)


configfile: ROOT / "config/config.yaml"


for part in sorted(ROOT.glob("config/parts/*.yaml")):

    configfile: part


include: "workflow/rules/common.smk"


for stage in sorted(ROOT.glob("workflow/rules/*.smk"), key=lambda p: (p.stem in ("audit", "review", "provenance"), p.stem == "review", p.stem != "real_data", p.stem)):
    if stage.stem != "common":

        include: str(stage)


rule all:
    default_target: True
    input:
        default_outputs(),
