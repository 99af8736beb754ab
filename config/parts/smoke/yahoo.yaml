yahoo:
  stand_in:
    tuning_visits: 1000
    testing_visits: 2000
    grid: {alpha: [0.2], beta: [0.2], eta: [0.9]}
    portions: 4
    fig3_visits: 20000
    truth_runs:
      r6a: {linprucb: 2, linprgreedy: 2, linucb: 2, lingreedy: 2, random: 2}
      r6b: {linprucb: 2, linprgreedy: 2, linucb: 2, lingreedy: 2, random: 2}
      fig3: 2
  fig3: {permutations: 3, subsamples: 3, replicates: 3}
  timing_seconds: 0.01
