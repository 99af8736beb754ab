theory:
  regret:
    settings: [[2, 3, 0.0, 0.0]]
    horizons: [1000, 10000, 50000]
    runs: 2
  bootstrap:
    replicates: 5
    sizes: [100, 200]
    fixed_logs: 4
    limit_sizes: [100, 1000]
    limit_logs: 100
    interval_size: 100
    learner_logs: 3
    online_runs: 3
