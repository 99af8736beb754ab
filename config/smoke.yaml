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
  fig1_panel: [10, 10]
  fig2_steps: 20

real_data:
  labelled:
    sizes: [200, 400]
    runs: 3
