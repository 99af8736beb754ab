from rebandit_papers.workflow.job_log import start_log

from rebandit.logs.store import open_store
from rebandit.policies.ucb import UCB
from rebandit_papers.environments.front_page import FrontPage
from rebandit_papers.tidy import share, write_csv
from rebandit_papers.yahoo.portions import score_portions
from rebandit_papers.yahoo.truth import online_ctrs

start_log(snakemake)
params, sizes = snakemake.params, dict(snakemake.params.protocol)
policy, log = UCB(**sizes.pop("ucb")), open_store(snakemake.input.log)
mine = share(snakemake.wildcards.part)
marks = score_portions(policy, log, **sizes, seed=params.seed, share=mine)
online = {}
if params.page:
    page = FrontPage(*params.page)
    for portion, start, stop in list(page.spans(0, len(log)))[mine]:
        online[portion] = online_ctrs(policy, page, start, stop, params.runs).mean()
write_csv(marks.assign(online_truth=marks["portion"].map(online)), snakemake.output[0])
