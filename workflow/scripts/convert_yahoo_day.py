from rebandit.readers.yahoo.convert import convert

for warning in convert(snakemake.input[0], snakemake.output[0]):
    print(warning)
