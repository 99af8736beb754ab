nicol2014:
  model: # the paper leaves all four open; see docs/readings.md
    relevant_features: 2 # its m
    noise_sd: 0.5
    weight_sd: 0.2
    intercept: true
  alpha: 1.0 # of LinUCB and of UCB
  ridge: 1.0
  bonus: { fig1: constant, supp_fig1: log } # UCB's: α/√n or α√(ln t / n)
  curves: # Figure 1, which runs to the largest of `sizes`
    models: 400 # one run on each
    every: 500
    also_at: [100, 200, 250, 750]
  sizes:
    [100, 250, 500, 750, 1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000, 9000, 10000, 12500, 15000, 17500, 20000]
  logs: 30 # of each size, each on a model of its own
  logs_per_job: 3
  truth_runs: 50 # online runs on each of those models
  replicates: 10 # B
  jitter: 50.0 # h = jitter / √T
  sweep: # the search for the best h, on the same logs
    sizes: [1000, 2000, 4000, 8000] # some of those above
    bandwidths: [0.18, 0.25, 0.35, 0.5, 0.71, 1.0, 1.41, 2.0]
    replicates: 2
