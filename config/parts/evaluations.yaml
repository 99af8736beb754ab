# Your own logs. Each entry runs `rebandit evaluate` once, and again only when the log, the entry,
# your policy's file or the code changes. `snakemake --cores 8 evaluations` runs just these, into
# results/evaluations/<name>/. Besides `log` and `policies`, an entry takes the command's options.
#
# evaluations:
#   example:
#     log: resources/example_clicks.csv
#     policies: ["linucb:alpha=0.5", "ucb", "mymodule:MyPolicy"]
#     drop_bad_rows: true
evaluations: {}
