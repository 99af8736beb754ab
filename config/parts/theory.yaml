theory:
  # Chou et al.'s regret bound. Stage s takes about (1 + α + ρ)² d 4^s rounds an arm, so only small
  # d and K get through enough stages for the checks to mean anything.
  regret:
    settings: [[2, 3, 0.4, 0.5], [2, 3, 1.0, 0.9], [2, 6, 0.2, 0.2], [4, 3, 0.4, 0.8]] # (d, K, β, η)
    horizons: [1000, 3000, 10000, 30000, 100000, 300000, 1000000]
    runs: 3
    delta: 0.05
    unstaged_alpha: 1.0 # of LinUCB and LinPRUCB, which are shown for comparison
  # Nicol et al.'s theorems.
  bootstrap:
    replicates: 19 # the least and the greatest then bound a 90% interval
    level: 0.9
    sizes: [125, 250, 500, 1000, 2000]
    fixed_logs: 200
    limit_sizes: [100, 1000, 10000, 100000, 1000000] # for infinitely many replicates
    limit_logs: 100000
    interval_size: 1000 # the log size at which intervals and expansion are judged
    learner_logs: 100
    online_runs: 50 # the truth for each log of a learner
    jitter: 50.0 # h = jitter / √T
