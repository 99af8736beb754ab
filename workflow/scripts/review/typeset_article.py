from rebandit_papers.workflow.job_log import start_log

from pathlib import Path

from rebandit_papers.article.typeset import typeset

start_log(snakemake)
files = {name: Path(path) for name, (path, _) in snakemake.params.long_files.items()}
files |= {path.removeprefix("paper_outputs/"): Path(path) for path in snakemake.input.outputs}
typeset(Path(snakemake.input.text[0]).parent, files, snakemake.output[0])
