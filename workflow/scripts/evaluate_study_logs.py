from rebandit.papers.study.settings import environments
from rebandit.papers.study.trials import estimates
from rebandit.papers.tables import write_csv

model, params = snakemake.wildcards.study_model, snakemake.params
instances = environments(model, params.instances, snakemake.input, params.seed)
options = (params.level, params.bred_replicates, params.seed)
write_csv(estimates(model, instances, params.sizes, params.logs, *options), snakemake.output[0])
