from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.chou2014.data import Panel, save_samples

start_log(snakemake)
params = snakemake.params
panel = Panel(params.law, *params.shape, params.steps, params.noise, params.seed)
save_samples(panel.samples("paper", params.runs), snakemake.output[0])
