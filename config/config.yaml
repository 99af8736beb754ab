# Every parameter of the workflow. Override any of them in a file of your own:
#     snakemake --cores 8 --configfile mine.yaml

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
  fig1_panel: [30, 30]
  fig2_panel: [10, 10]
  fig2_steps: 100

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
