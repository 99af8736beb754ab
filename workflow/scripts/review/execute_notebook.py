import sys

# jsonschema imports this if it is installed, which takes seconds. Notebooks do not need it.
sys.modules.setdefault("rfc3987_syntax", None)

from rebandit_papers.workflow.job_log import start_log  # noqa: E402

from rebandit_papers.presentation.notebook_pages import execute_to_html  # noqa: E402

start_log(snakemake)
execute_to_html(snakemake.input.notebook, snakemake.output[0])
