from rebandit.papers.study.settings import environments
from rebandit.papers.study.truths import online_truths
from rebandit.papers.tables import write_csv

model, params = snakemake.wildcards.study_model, snakemake.params
instances = environments(model, params.model["instances"], snakemake.input, params.seed)
table = online_truths(model, instances, params.model["sizes"], params.model["runs"], params.seed)
write_csv(table, snakemake.output[0])
