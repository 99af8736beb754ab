from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.study.environments import make_instances
from rebandit_papers.study.settings import find_case, online_truths
from rebandit_papers.tidy import write_csv

start_log(snakemake)
name, params = snakemake.wildcards.environment, snakemake.params
case = find_case(name, params.model, snakemake.wildcards.study_case)
instances = make_instances(name, params.model["instances"], snakemake.input.data, params.seed)
write_csv(online_truths(case, instances, params.model["runs"], params.seed), snakemake.output[0])
