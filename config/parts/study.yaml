# The study of `evaluate`: `snakemake evaluation_study`, outside the default run.
study:
  logs: 100 # for each model and size
  level: 0.9
  bred_replicates: 10
  # Logs take a model's random `instances` in turn. Each instance's truth is the mean of `runs`.
  models:
    news: { sizes: [1000, 5000, 20000], instances: 25, runs: 50 }
    letter: { sizes: [1000, 5000, 20000], instances: 1, runs: 100 }
    satimage: { sizes: [1000, 5000, 20000], instances: 1, runs: 100 }
    rare_clicks: { sizes: [10000, 50000, 200000], instances: 10, runs: 50 }
    segments: { sizes: [1000, 5000, 20000], instances: 10, runs: 50 }
