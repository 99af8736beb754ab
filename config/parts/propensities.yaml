# The uniform policy's CTR, estimated from Open Bandit's Thompson sampling logs.
propensities:
  level: 0.9
  floor: 0.001 # the least propensity, in the row that trades variance for bias
