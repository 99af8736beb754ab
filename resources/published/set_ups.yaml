# The set-up of each experiment, as its paper states it. The config says what is run; every caption
# and `reading` column compares that with this file, and names each departure in these `words`.
#
# Another `value` goes against the text, unless the point is `open`: to any value (true) or to those
# listed. An open point is fixed by a rule that does not look at results. We follow the paper's own
# notation, then the algorithm that it prints or cites; failing those, a count or scale is 1, and of
# several things that it lists we take the first.

chou2014: # Section 4
  law:
    value: ball
    words:
      uniform_length: context lengths from U(0, 1)
      sphere: contexts on the unit sphere
      positive: context entries from U(0, 1), scaled to length 1
  steps: { value: 1000, words: "T={:,}" }
  noise: { value: 0.05, words: "noise ±{:g}" }
  runs: { value: 10, words: "{} runs" }
  panels: { value: [[10, 10], [10, 30], [30, 10], [30, 30]], words: "(d, K) in {}" }
  alpha: &widths { value: [0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2], words: "α in {}" }
  beta: &pseudo_widths { value: [0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2], words: "β in {}" }
  eta: &fadings { value: [0.8, 0.85, 0.9, 0.95], words: "η in {}" }
  criterion:
    value: final
    words: { early: tuned on the early reward, widest: α held at its largest value }
  tuning_steps: { value: null, words: "tuned on the first {:,} steps" }
  start: # (2) and Algorithm 1 choose by the score from the first step on
    value: none
    words:
      linucb: LinUCB alone plays each arm once first
      all: every learner plays each arm once first
  greedy_ridge: { value: null, words: "LinGreedy has its own λ={:g}" } # Section 2: LinUCB at α = 0
  ridge: { value: 1, open: true, words: "λ={:g}" } # as in the proof of Lemma 4
  eta_power: # Algorithm 1; the prose has η²
    { value: 1, open: [2], words: { 1: fading by η, 2: fading by η², other: "fading by η^{:g}" } }
  alignment:
    value: as_plotted
    open: true
    words: { as_plotted: points where they are plotted, first_step: first point at step 1 }
  panel: { value: [10, 10], open: true, words: "(d, K) = ({0[0]}, {0[1]})" } # of Figures 1 and 2
  fig2_steps: { value: 100, open: true, words: "{} steps in Figure 2" } # its axis

chou2014_yahoo: # Section 4
  tuning_visits: { value: 50000, words: "{:,} tuning visits" }
  testing_visits: { value: 4000000, words: "{:,} testing visits" }
  alpha: { <<: *widths, open: true } # the grids of the artificial data
  beta: { <<: *pseudo_widths, open: true }
  eta: { <<: *fadings, open: true }

nicol2014: # Section 6.1, Figures 1 and 2
  intercept: { value: false, words: { true: a constant feature } } # the context space is R¹⁵
  jitter_constant: { value: true, words: { false: no jitter on the constant } } # Algorithm 1
  alpha: &width { value: 1, words: "α={:g}" }
  jitter: { value: 50, words: "h={:g}/√T" }
  longest: { value: 20000, words: "T up to {:,}" }
  # Section 4 writes N(0, h²), so the 1/2 and 1/5 of Section 6.1 are variances.
  noise_sd: { value: 0.70710678, open: [0.5], words: "noise of sd {:.2g}" }
  weight_sd: { value: 0.4472136, open: [0.2], words: "weights of sd {:.2g}" }
  relevant_features: { value: 1, open: true, words: "m={}" }
  ridge: { value: 1, open: true, words: "λ={:g}" } # Li et al.'s LinUCB
  bonus: &bonus # the UCB of Auer et al. grows with ln t
    { value: log, open: true, words: { log: UCB's bonus α√(ln t / n), constant: UCB's bonus α/√n } }
  supplement_bonus: # given only if it is not that of Figure 1
    value: null
    open: true
    words: { log: α√(ln t / n) in the supplement, constant: α/√n in the supplement }
  shuffled:
    value: false
    open: true
    words: { false: the universal arms first, true: arms in random order }
  models:
    value: many
    open: true
    words: { many: a fresh model for each run, one: single models picked on Figure 1 }

nicol2014_yahoo: # Section 6.2
  alpha: *width
  permutations: { value: 100, words: "{} permutations" }
  bonus: *bonus
