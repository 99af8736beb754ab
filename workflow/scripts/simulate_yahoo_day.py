from rebandit.environments.front_page import FrontPage
from rebandit.logs.yahoo.write import write_yahoo

page = FrontPage(*snakemake.params.page)
write_yahoo(page.logs(0, page.pools.starts[-1]), page.kind, snakemake.output[0])
