from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.audit.chou_figure2 import fitted_claims
from rebandit_papers.audit.claims import try_claims
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params, published = snakemake.params, pd.read_csv(snakemake.input.published)
claims = fitted_claims(params.settings, params.words, published, params.seed)
write_csv(try_claims(claims).assign(paper="chou2014", under="fig2_fitted"), snakemake.output[0])
