from rebandit_papers.study.settings import find_case
from rebandit_papers.study.trials import estimates
from rebandit_papers.study.worlds import environments
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
world, params = snakemake.wildcards.study_model, snakemake.params
case = find_case(world, params.model, snakemake.wildcards.study_case)
instances = environments(world, params.model["instances"], snakemake.input.data, params.seed)
table = estimates(case, instances, params.model["logs"], params.level, params.seed)
write_csv(table, snakemake.output[0])
