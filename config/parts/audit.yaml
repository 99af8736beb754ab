# The verdicts (docs/audit.md) and the sensitivity tables (docs/readings.md).
audit:
  rules:
    tolerance: 0.05 # the one tolerance, as a share of the value compared with
    level: 0.95 # of every interval and paired test
    time_ratio: 2.0 # what "much faster" means
  early: 0.1 # the share of a run that counts as its early iterations
  epsilon: 0.1 # of the ε-greedy that Chou et al. mention
  loud_noise: 0.5 # the altered noise that their Figure 1 is also tried with
  timing: { repeats: 7, seconds: 0.05 }
  sensitivity:
    chou2014: # at the parameters chosen on the stated set-up
      runs: 20
      readings:
        - { setting: as stated, reading: stated }
        - { setting: "length U(0, 1)", reading: altered, law: uniform_length }
        - { setting: unit sphere, reading: altered, law: sphere }
        - { setting: T × 5, reading: altered, steps_factor: 5 }
        - { setting: λ = 0.1, reading: unstated, ridge: 0.1 }
        - { setting: λ = 10, reading: unstated, ridge: 10.0 }
        - { setting: fading by η², reading: stated, eta_power: 2 }
      # One more row, on which the audit also tries the cells of Table 3.
      table3_reading:
        { setting: "unit sphere, T × 5", reading: altered, law: sphere, steps_factor: 5 }
    nicol2014:
      models: 50 # for the CTRs and the crossing
      logs: 16 # for the errors
      size: 2000 # of those logs
      readings:
        - { setting: our choices, reading: unstated }
        - setting: 1/2 and 1/5 as variances
          reading: unstated
          model: { noise_sd: 0.70710678, weight_sd: 0.4472136 }
        - { setting: m = 1, reading: unstated, model: { relevant_features: 1 } }
        - { setting: m = 5, reading: unstated, model: { relevant_features: 5 } }
        - { setting: no intercept, reading: unstated, model: { intercept: false } }
        - { setting: λ = 10, reading: unstated, ridge: 10.0 }
        - { setting: UCB's bonus α√(ln t / n), reading: unstated, bonus: log }
