from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.presentation.notebook_pages import execute_to_html

start_log(snakemake)
execute_to_html(snakemake.input.notebook, snakemake.output[0])
