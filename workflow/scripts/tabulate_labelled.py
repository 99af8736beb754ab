from rebandit.papers.real_data.summaries import summarise_labelled
from rebandit.papers.tables import read_csvs, write_csv

write_csv(summarise_labelled(read_csvs(snakemake.input)), snakemake.output[0])
