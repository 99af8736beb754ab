nicol2014:
  curves: { models: 4 }
  sizes: [250, 500, 1000, 2000]
  logs: 3
  truth_runs: 2
  replicates: 2
  sweep: { sizes: [500, 1000], bandwidths: [0.5, 1.0, 2.0], replicates: 1 }
