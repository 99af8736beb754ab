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
    portions: 50 # stretches of constant pool
    fig3_visits: 2200000 # Figure 3 has a log of its own, with portions as long as R6B's
    # Online runs behind each true CTR. At 136 features a run of a pseudo-reward policy takes ten
    # seconds, and one of LinUCB nearly a second.
    truth_runs:
      r6a: {linprucb: 50, linprgreedy: 50, linucb: 50, lingreedy: 50, random: 50}
      r6b: {linprucb: 2, linprgreedy: 2, linucb: 10, lingreedy: 10, random: 50}
      fig3: 50

  # Nicol's Figure 3, on either route. The paper states only the number of permutations.
  fig3:
    ucb: {alpha: 1.0, bonus: constant}
    permutations: 100
    subsamples: 15
    replicates: 20

  # A timing stops after about this long, and is scaled to 50,000 iterations.
  timing_seconds: 0.3
