from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.environments.front_page import FrontPage
from rebandit_papers.yahoo.write import write_yahoo

start_log(snakemake)
page = FrontPage(*snakemake.params.page)
write_yahoo(page.logs(0, page.pools.starts[-1]), page.kind, snakemake.output[0])
