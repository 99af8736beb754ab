audit:
  timing: { repeats: 5, seconds: 0.01 }
  sensitivity:
    chou2014: { runs: 2 }
    nicol2014: { models: 3, logs: 2, size: 500 }
