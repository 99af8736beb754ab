# Tiny sizes that still reach every rule. Give --directory too, or this overwrites paper_outputs/.

chou2014:
  steps: 100
  runs: 3
  fresh_runs: 4
  panels: [[10, 10]]
  grid:
    alpha: [0.0, 0.4]
    beta: [0.0, 0.4]
    eta: [0.9]
    epsilon: [0.1]
  fig1_panel: [10, 10]
  fig2_steps: 20

real_data:
  labelled:
    sizes: [200, 400]
    runs: 3
  tune_and_test:
    web_visits_r6a: &few_visits
      { tuning_visits: 600, testing_visits: 600, runs: 2, grid: { alpha: [0.2], beta: [0.2], eta: [0.9] } }
    web_visits_r6b: *few_visits
    letter: *few_visits
    satimage: *few_visits
  replay_and_bred:
    { sizes: [200, 300], truth_runs: 2, linucb: { logs: 2, replicates: 1 }, ucb: { logs: 3, replicates: 1 } }

nicol2014:
  curves: { models: 4 }
  singles: { models: 4, runs: 1, nearest: 2 }
  sizes: [250, 500, 1000, 2000]
  logs: 3
  truth_runs: 2
  replicates: 2
  drift: { changes: [0, 1], size: 1000, logs: 2, truth_runs: 2, replicates: 2, window: 300 }
  windows: { changes: 1, counts: [1, 2, 4] }
  more_data: { period: 200, periods: [1, 2], runs: 3 }
  twice: { events: 1500, sizes: [250], replicates: 2 }
  sweep: { sizes: [500, 1000], bandwidths: [0.5, 1.0, 2.0], replicates: 1 }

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

theory:
  regret:
    settings: [[2, 3, 0.0, 0.0]]
    horizons: [1000, 10000, 50000]
    runs: 2
  faults: { setting: [2, 2, 0.0, 0.0], horizon: 30000, runs: 2 }
  bootstrap:
    replicates: 5
    sizes: [100, 200]
    fixed_logs: 4
    limit_sizes: [100, 1000]
    limit_logs: 100
    interval_size: 100
    learner_logs: 3
    longer: { size: 200, logs: 2 }
    online_runs: 3

audit:
  timing: { repeats: 5, seconds: 0.01 }
  sensitivity:
    chou2014: { runs: 2 }
    nicol2014: { models: 3, logs: 2, size: 500 }

search:
  finalists: 2
  hopes: 1
  chou2014:
    space:
      { law: [ball, sphere], steps_factor: [1], ridge: [1.0], noise: [0.05], eta_power: [1],
        criterion: [final], alignment: [as_plotted, first_step] }
    also: []
    grid: { alpha: [0.0, 0.4], beta: [0.4], eta: [0.9], epsilon: [0.1] }
    screen: { tuning_runs: 2, runs: 3 }
    confirm: { tuning_runs: 2, runs: 3 }
  nicol2014:
    space:
      { variances: [true], relevant_features: [1], intercept: [false, true], bonus: [log],
        models: [many, one] }
    also: []
    screen: &tiny
      { singles: 3, single_runs: 1, runs: 3, logs: 3, truth_runs: 2, replicates: 1, sizes: [250, 500],
        twice: { events: 1500, sizes: [250], replicates: 2 } }
    confirm: *tiny

study:
  bred_replicates: 2
  catalogue: { items: 20, size: 400, instances: 1, logs_each: 2, runs: 2 }
  models:
    news: { sizes: [400], size: 400, logs: 3, instances: 2, runs: 3 }
    letter: { sizes: [400], size: 400, logs: 3, runs: 3 }
    satimage: { sizes: [400], size: 400, logs: 3, runs: 3 }
    rare_clicks: { sizes: [400], size: 400, logs: 3, instances: 2, runs: 3 }
    segments: { sizes: [400], size: 400, logs: 3, instances: 2, runs: 3 }
    products: { sizes: [400], size: 400, logs: 3, instances: 2, runs: 3 }
    noisy_letter: { size: 400, logs: 3, runs: 3 }
    noisy_satimage: { size: 400, logs: 3, runs: 3 }
    web_visits: { size: 400, logs: 3, runs: 3 }
    revenue: { size: 400, logs: 3, instances: 2, runs: 3 }
    changing_news: { size: 400, logs: 3, instances: 2, runs: 3 }
    equal_arms: { size: 400, logs: 3, instances: 2, runs: 3 }
    digits: { size: 400, logs: 3, runs: 3 }
    noisy_vowel: { size: 400, logs: 3, runs: 3 }
    shuttle: { size: 400, logs: 3, runs: 3 }
    insurance: { size: 400, logs: 3, runs: 3 }
    ratings: { size: 400, logs: 3, instances: 2, runs: 3 }
    seasons: { size: 400, logs: 3, instances: 2, runs: 3 }
    noise_2: { size: 400, logs: 3, instances: 2, runs: 3 }
    noise_30: { size: 400, logs: 3, instances: 2, runs: 3 }
    noise_100: { size: 400, logs: 3, instances: 2, runs: 3 }
    noise_300: { size: 400, logs: 3, instances: 2, runs: 3 }
    users_aa: { size: 400, logs: 3, instances: 2, runs: 3 }
    users: { size: 400, logs: 3, instances: 2, runs: 3 }
    survey: { size: 400, logs: 3, instances: 2, runs: 3 }
    thinned: { size: 400, logs: 3, instances: 2, runs: 3 }
    unscaled_digits: { size: 400, logs: 3, runs: 3 }
    units: { size: 400, logs: 3, instances: 2, runs: 3 }
    favourites: { size: 400, logs: 3, instances: 2, runs: 3 }
    faint_tastes: { size: 400, logs: 3, instances: 2, runs: 3 }
    few_clicks: { size: 400, logs: 3, instances: 2, runs: 3 }
    noise_5: { size: 400, logs: 3, instances: 2, runs: 3 }
    noise_50: { size: 400, logs: 3, instances: 2, runs: 3 }
    noise_200: { size: 400, logs: 3, instances: 2, runs: 3 }
    households_aa: { size: 400, logs: 3, instances: 2, runs: 3 }
    households: { size: 400, logs: 3, instances: 2, runs: 3 }
    surveyed_ratings: { size: 400, logs: 3, instances: 2, runs: 3 }
    thinned_revenue: { size: 400, logs: 3, instances: 2, runs: 3 }
    thinned_noise: { size: 400, logs: 3, instances: 2, runs: 3 }
    unscaled_vowel: { size: 400, logs: 3, runs: 3 }
    unscaled_shuttle: { size: 400, logs: 3, runs: 3 }
    other_units: { size: 400, logs: 3, instances: 2, runs: 3 }
    many_favourites: { size: 400, logs: 3, instances: 2, runs: 3 }
    faint_signals: { size: 400, logs: 3, instances: 2, runs: 3 }
    scarce_clicks: { size: 400, logs: 3, instances: 2, runs: 3 }
    wandering: { size: 400, logs: 3, instances: 2, runs: 3 }
