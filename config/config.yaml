# Every parameter of the workflow. Override any of them in a file of your own:
#     snakemake --cores 8 --configfile mine.yaml
# What the papers state is in resources/published/set_ups.yaml. Outputs name each departure from it.

# Every random stream is derived from this seed and from the name of what is being computed.
seed: 2014

chou2014:
  steps: 1000
  runs: 10 # parameters are picked on these runs, as in the paper
  fresh_runs: 100 # other seeds, at the parameters picked
  noise: 0.05
  ridge: 1.0 # never given; the proof of Lemma 4 uses 1
  panels: [[10, 10], [10, 30], [30, 10], [30, 30]] # (d, K)
  grid:
    alpha: [0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2]
    beta: [0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2]
    eta: [0.8, 0.85, 0.9, 0.95]
    epsilon: [0.01, 0.02, 0.05, 0.1, 0.2] # of the ε-greedy that the paper mentions
  # What `snakemake search` chose, as changes to the above. Each is tuned afresh.
  chosen:
    figures:
      { law: uniform_length, steps_factor: 0.5, alignment: first_step, start: linucb, ridge: 0.1,
        greedy_ridge: 1.0 }
    table: { law: sphere, steps_factor: 5, tuning_steps: 1000 }
  fig1_panel: [30, 30] # fitted, so the stated reading takes the first of `panels` instead
  fig2_panel: [10, 10]
  fig2_steps: 100
  # Your own series in Figure 3 and Table 3; see docs/extending.md.
  #   thompson: { policy: lints, grid: { alpha: [0.1, 0.3] } }
  extra_policies: {}

real_data:
  policies: # not tuned: these runs check replay, they do not rank
    linucb: { alpha: 1.0 }
    lingreedy: {}
    linprucb: { alpha: 0.4, beta: 0.4, eta: 0.9 }
    linprgreedy: { beta: 0.4, eta: 0.9 }
    epsilongreedy: { epsilon: 0.1 }
    lints: { alpha: 0.25 }
    ucb: { alpha: 1.0 }
    uniform: {}
  open_bandit:
    folder: null # the full set, as {random,bts}/CAMPAIGN/CAMPAIGN.csv; null retrieves the sample
    requirement: obp==0.4.1 # the wheel that holds the sample; it is never installed
    sha256: 87dec9caf4283c25ab13036532e0a24566f1c7bdcad1653a8ded43b2f5ef8208
  labelled:
    sizes: [1000, 3000, 10000]
    runs: 50
  # Chou et al.'s protocol; see docs/real-data.md. R6A's shape has the paper's sizes and grid. The
  # others are cut: at 136 features a pseudo-reward policy is slow.
  tune_and_test:
    web_visits_r6a:
      { tuning_visits: 50000, testing_visits: 4000000, runs: 60,
        grid: { alpha: [0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2], beta: [0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2],
                eta: [0.8, 0.85, 0.9, 0.95] } }
    web_visits_r6b:
      { tuning_visits: 50000, testing_visits: 150000, runs: 10,
        grid: { alpha: [0.2, 0.6], beta: [0.2, 0.6], eta: [0.9] } }
    letter:
      { tuning_visits: 26000, testing_visits: 130000, runs: 60,
        grid: { alpha: [0.2, 0.6, 1.2], beta: [0.2, 0.6, 1.2], eta: [0.8, 0.95] } }
    satimage:
      { tuning_visits: 6000, testing_visits: 30000, runs: 20,
        grid: { alpha: [0.2, 0.6, 1.2], beta: [0.2, 0.6, 1.2], eta: [0.8, 0.95] } }
  # Nicol et al.'s comparison on the same data. The smallest size stands for R6B's small portions.
  replay_and_bred:
    sizes: [1000, 3000]
    bandwidths: [10.0, 50.0] # times 1/√T, beside no jitter; the paper's is 50
    truth_runs: 100
    linucb: { logs: 20, replicates: 2 }
    ucb: { logs: 3000, replicates: 5 }

# The uniform policy's CTR, estimated from Open Bandit's Thompson sampling logs.
propensities:
  level: 0.9
  floor: 0.001 # the least propensity, in the row that trades variance for bias

nicol2014:
  model: # see docs/readings.md
    relevant_features: 1 # its m
    noise_sd: 0.70710678 # √(1/2)
    weight_sd: 0.4472136 # √(1/5)
    intercept: false
    shuffled: false # whether the arms come in random order, or the universal ones first
  alpha: 1.0 # of LinUCB and of UCB
  ridge: 1.0
  bonus: { fig1: log, supp_fig1: log } # UCB's: α/√n or α√(ln t / n)
  # What `snakemake search` chose, as changes to the above.
  chosen: { variances: false, relevant_features: 2, bonus: constant, models: one }
  singles: { models: 100, runs: 4, nearest: 5 } # single models, and how many `models: one` keeps
  curves: # Figure 1, which runs to the largest of `sizes`
    models: 700 # one run on each
    every: 500
    also_at: [100, 200, 250, 750]
  sizes:
    [100, 250, 500, 750, 1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000, 9000, 10000, 12500, 15000, 17500, 20000]
  logs: 48 # of each size, each on a model of its own
  logs_per_job: 12
  truth_runs: 10 # online runs on each of those models
  replicates: 4 # B
  jitter: 50.0 # h = jitter / √T
  sweep: # the search for the best h, on the same logs
    sizes: [1000, 2000, 4000, 8000] # some of those above
    bandwidths: [0.18, 0.25, 0.35, 0.5, 0.71, 1.0, 1.41, 2.0, 2.83]
    replicates: 1
  # For BRED's variability: two logs a model. The logs of each size hold so many events together.
  twice: { events: 600000, sizes: [1000, 10000], replicates: 3 }
  drift: # an environment that changes so many times during a log
    { changes: [0, 1, 3, 7, 15], size: 20000, logs: 20, truth_runs: 5, replicates: 5, window: 1500 }
  windows: { changes: 6, counts: [1, 2, 4, 10, 20, 40] } # such logs, in so many windows of 200 or more
  more_data: { period: 2000, periods: [1, 2, 4, 8], runs: 100 } # articles last for one period
  # Your own estimators in Figure 2, each a function (policy, log, seed) -> float.
  #   mine: mymodule:estimate
  extra_estimators: {}

# Chou's Tables 1, 2, 4 and 5 and Nicol's Figure 3. See docs/yahoo.md.
yahoo:
  # Folders of Yahoo's daily files. Where one is null, a simulated stand-in takes its place.
  r6a: null
  r6b: null

  # The paper's protocol, used on real files.
  full:
    tuning_visits: 50000
    testing_visits: 4000000
    grid:
      alpha: [0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2]
      beta: [0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2]
      eta: [0.8, 0.85, 0.9, 0.95]

  # The same protocol at the sizes used on a stand-in.
  stand_in:
    tuning_visits: 50000
    testing_visits: 200000
    grid:
      alpha: [0, 0.2, 0.6]
      beta: [0, 0.2, 0.6]
      eta: [0.8, 0.9, 0.95]
    portions: 50 # runs of visits with one pool
    fig3_visits: 2200000 # Figure 3 has a log of its own, with portions as long as R6B's
    # Online runs behind each true CTR. At 136 features a pseudo-reward policy is slow.
    truth_runs:
      r6a: {linprucb: 50, linprgreedy: 50, linucb: 50, lingreedy: 50, random: 50}
      r6b: {linprucb: 2, linprgreedy: 2, linucb: 50, lingreedy: 50, random: 50}
      fig3: 50

  # Nicol's Figure 3, on either route. The paper states only the number of permutations.
  fig3:
    ucb: {alpha: 1.0, bonus: log}
    permutations: 100
    subsamples: 15
    replicates: 20

  # A timing stops after about this long, and is scaled to 50,000 iterations.
  timing_seconds: 0.3

theory:
  # Chou et al.'s regret bound. Stage s takes about (1 + α + ρ)² d 4^s rounds an arm, so only small
  # d and K get through enough stages for the checks to mean anything.
  regret:
    settings: [[2, 3, 0.4, 0.5], [2, 3, 1.0, 0.9], [2, 6, 0.2, 0.2], [4, 3, 0.4, 0.8]] # (d, K, β, η)
    horizons: [1000, 3000, 10000, 30000, 100000, 300000, 1000000]
    runs: 3
    delta: 0.05
    unstaged_alpha: 1.0 # of LinUCB and LinPRUCB, which are shown for comparison
  faults: # the same checks on broken algorithms
    setting: [2, 2, 0.4, 0.5]
    horizon: 300000
    runs: 3
    width_factor: 20.0 # by which a width is made too narrow, or too wide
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
    longer: { size: 10000, logs: 20 } # for the learners alone
    online_runs: 50 # the truth for each log of a learner
    jitter: 50.0 # h = jitter / √T

# The verdicts (docs/audit.md) and the sensitivity tables (docs/readings.md).
audit:
  rules:
    tolerance: 0.05 # the one tolerance, as a share of the value compared with
    level: 0.95 # of every interval and paired test
    time_ratio: 2.0 # what "much faster" means
    often: 0.5 # the share of panels that "often" and "generally" ask for
  early: 0.1 # the share of a run that counts as its early iterations
  epsilon: 0.1 # one more point for chou2014.grid.epsilon
  loud_noise: 0.5 # the altered noise that Chou et al.'s Figure 1 is also drawn with
  timing: { repeats: 7, seconds: 0.05 }
  sensitivity:
    chou2014: # at the parameters chosen on the stated set-up
      runs: 20
      readings:
        - { setting: no change }
        - { setting: "length U(0, 1)", law: uniform_length }
        - { setting: unit sphere, law: sphere }
        - { setting: λ = 0.1, ridge: 0.1 }
        - { setting: λ = 10, ridge: 10.0 }
        - { setting: fading by η², eta_power: 2 }
      table3_reading: { setting: "entries U(0, 1)", law: positive } # one more row
    nicol2014:
      models: 80 # for the CTRs and the crossing
      logs: 24 # for the errors
      size: 2000 # of those logs
      readings:
        - { setting: no change }
        - { setting: 1/2 and 1/5 as standard deviations, model: { noise_sd: 0.5, weight_sd: 0.2 } }
        - { setting: m = 2, model: { relevant_features: 2 } }
        - { setting: m = 5, model: { relevant_features: 5 } }
        - { setting: an intercept, model: { intercept: true } }
        - { setting: arms in random order, model: { shuffled: true } }
        - { setting: λ = 10, ridge: 10.0 }
        - { setting: UCB's bonus α/√n, bonus: constant }

# The search of readings (docs/readings.md): `snakemake search`, outside the default run. A `space`
# gives every combination of its values, the stated one first; `also` adds smaller spaces.
search:
  cost_of_a_change: 0.002 # added to a reading's gap for each value that is not the first
  finalists: 3 # the best readings, confirmed on all the evidence
  hopes: 2 # for a claim that fails as stated: its best readings against the text
  chou2014:
    space:
      law: [ball, uniform_length, sphere, positive]
      steps_factor: [1, 0.5, 0.25]
      ridge: [1.0, 0.1, 10.0]
      noise: [0.05]
      eta_power: [1, 2]
      criterion: [final, early, widest]
      alignment: [as_plotted, first_step]
      start: [none]
      greedy_ridge: [null]
      tuning_steps: [null]
    also:
      - { law: [sphere], steps_factor: [5], tuning_steps: [null, 1000] }
      - start: [linucb, all] # who plays each arm once first
        law: [ball, uniform_length]
        steps_factor: [1, 0.5]
        alignment: [as_plotted, first_step]
      - ridge: [0.3, 0.1, 0.03] # for the higher ending at K = 10
        greedy_ridge: [null, 1.0]
        start: [none, linucb, all]
        law: [uniform_length]
        steps_factor: [0.5]
        alignment: [first_step]
      - noise: [0.5]
        law: [ball, uniform_length, sphere, positive]
        steps_factor: [1, 0.5, 0.25]
        alignment: [as_plotted, first_step]
    choose_on: [[10, 10], [30, 30]]
    grid: # of the screen; readings are confirmed on the paper's
      alpha: [0.0, 0.2, 0.4, 0.8, 1.2]
      beta: [0.0, 0.2, 0.6, 1.2]
      eta: [0.9]
      epsilon: [0.02, 0.05, 0.2]
    screen: { tuning_runs: 4, runs: 20 }
    confirm: { tuning_runs: 10, runs: 100 }
  nicol2014:
    space:
      variances: [true, false] # whether the paper's 1/2 and 1/5 are variances
      relevant_features: [1, 2, 3, 5]
      intercept: [false]
      jitter_constant: [true]
      bonus: [log, constant]
      models: [many, one]
    also:
      - { intercept: [true], jitter_constant: [true, false], variances: [true, false],
          relevant_features: [1, 2], bonus: [log, constant], models: [many, one] }
    screen:
      { singles: 60, single_runs: 2, runs: 40, logs: 8, truth_runs: 5, replicates: 2,
        sizes: [250, 500, 1000, 2000, 5000, 10000],
        twice: { events: 60000, sizes: [1000], replicates: 3 } }
    confirm:
      { singles: 100, single_runs: 4, runs: 200, logs: 25, truth_runs: 10, replicates: 2,
        sizes: [100, 250, 500, 1000, 2000, 3000, 5000, 7000, 10000, 20000],
        twice: { events: 800000, sizes: [1000, 10000], replicates: 3 } }

# The study of `evaluate`: `snakemake evaluation_study`, outside the default run.
study:
  level: 0.9
  bred_replicates: 10
  # Shops of many items, whose features leave a share of their click rates `unexplained`.
  catalogue:
    { items: 300, size: 10000, unexplained: [0.1, 0.5], alpha: 0.5, instances: 10, logs_each: 3, runs: 20 }
  # Each environment of rebandit_papers/study/environments.py gets logs of `size` events from a uniform,
  # a skewed and an adaptive logger; `sizes` replace the first by one for each. One that names its logger
  # there has that case alone. The `logs` of a case take the environment's random `instances` in turn.
  # An instance's truth from cold is the mean of `runs`.
  models:
    news: { sizes: [1000, 5000], size: 3000, logs: 70, instances: 70, runs: 30 }
    letter: { sizes: [1000, 5000, 20000], size: 3000, logs: 70, instances: 1, runs: 200 }
    satimage: { sizes: [1000, 5000], size: 2000, logs: 70, instances: 1, runs: 200 }
    rare_clicks: { sizes: [10000, 50000], size: 10000, logs: 70, instances: 10, runs: 50 }
    segments: { sizes: [1000, 5000, 20000], size: 3000, logs: 70, instances: 10, runs: 100 }
    products: { sizes: [1000, 5000], size: 3000, logs: 70, instances: 10, runs: 100 }
    noisy_letter: { size: 6000, logs: 70, instances: 1, runs: 200 }
    noisy_satimage: { size: 2000, logs: 70, instances: 1, runs: 200 }
    web_visits: { size: 5000, logs: 70, instances: 1, runs: 200 }
    revenue: { size: 5000, logs: 70, instances: 10, runs: 100 }
    changing_news: { size: 4000, logs: 70, instances: 10, runs: 100 }
    equal_arms: { size: 3000, logs: 70, instances: 10, runs: 20 }
    digits: { size: 2000, logs: 70, instances: 1, runs: 200 }
    seasons: { size: 4000, logs: 70, instances: 10, runs: 100 }
    noise_2: { size: 2000, logs: 100, instances: 10, runs: 5 }
    noise_30: { size: 4000, logs: 100, instances: 10, runs: 5 }
    noise_100: { size: 5000, logs: 100, instances: 10, runs: 5 }
    noise_300: { size: 5000, logs: 100, instances: 10, runs: 5 }
    users_aa: { size: 4000, logs: 100, instances: 10, runs: 5 }
    users: { size: 4000, logs: 100, instances: 10, runs: 50 }
    survey: { size: 4000, logs: 100, instances: 10, runs: 50 }
    thinned: { size: 3000, logs: 100, instances: 10, runs: 50 }
    unscaled_digits: { size: 1800, logs: 100, instances: 1, runs: 200 }
    units: { size: 4000, logs: 100, instances: 10, runs: 50 }
    favourites: { size: 8000, logs: 100, instances: 1, runs: 200 }
    faint_tastes: { size: 3000, logs: 100, instances: 10, runs: 50 }
    few_clicks: { size: 10000, logs: 100, instances: 10, runs: 50 }
    # Held out.
    noisy_vowel: { size: 4000, logs: 70, instances: 1, runs: 200 }
    shuttle: { size: 2000, logs: 70, instances: 1, runs: 200 }
    insurance: { size: 4000, logs: 70, instances: 1, runs: 200 }
    ratings: { size: 3000, logs: 70, instances: 10, runs: 100 }
    noise_5: { size: 5000, logs: 100, instances: 10, runs: 5 }
    noise_50: { size: 4000, logs: 100, instances: 10, runs: 5 }
    noise_200: { size: 4000, logs: 100, instances: 10, runs: 5 }
    households_aa: { size: 3000, logs: 100, instances: 10, runs: 5 }
    households: { size: 4000, logs: 100, instances: 10, runs: 50 }
    surveyed_ratings: { size: 3000, logs: 100, instances: 10, runs: 50 }
    thinned_revenue: { size: 3000, logs: 100, instances: 10, runs: 50 }
    thinned_noise: { size: 2000, logs: 100, instances: 10, runs: 5 }
    unscaled_vowel: { size: 2000, logs: 100, instances: 1, runs: 200 }
    unscaled_shuttle: { size: 2000, logs: 100, instances: 1, runs: 200 }
    other_units: { size: 4000, logs: 100, instances: 10, runs: 50 }
    many_favourites: { size: 5000, logs: 100, instances: 1, runs: 200 }
    faint_signals: { size: 3000, logs: 100, instances: 10, runs: 50 }
    scarce_clicks: { size: 10000, logs: 100, instances: 10, runs: 50 }
    wandering: { size: 4000, logs: 100, instances: 50, runs: 20 }

# Your own logs. Each entry runs `rebandit evaluate` once, and again only when its data, the entry,
# your policy's code or ours changes. `snakemake --cores 8 evaluations` runs just these, into
# results/evaluations/<name>/. Besides `log` and `policies`, an entry takes the command's options.
#
# evaluations:
#   example:
#     log: resources/example_clicks.csv
#     policies: ["linucb:alpha=0.5", "ucb", "mymodule:MyPolicy"]
#     drop_bad_rows: true
#     train: { policy: "linucb:alpha=0.5", floor: 0.01 }
evaluations: {}

# Your own experiments; see docs/experiments.md. `snakemake --cores 8 experiments` runs just these,
# into results/experiments/<name>/. The first policy is the baseline, and lists are tuned.
#
# experiments:
#   mine:
#     environments: ["chou:d=10,K=30", news, letter, "mymodule:shop"]
#     policies: ["linucb:alpha=[0.2,0.6,1]", linprucb, "mymodule:Mine:rate=[0.1,0.5]"]
#     estimators: [replay, "bred:jitter=0.5", evaluate, "mymodule:estimate"] # optional
#     steps: 2000
#     runs: 50
