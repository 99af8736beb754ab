"""The series and parameters that claims speak of. The search knows a claim by its text."""

SERIES_NAMES = {
    "linucb": "LinUCB",
    "lingreedy": "LinGreedy",
    "linprucb": "LinPRUCB",
    "linprgreedy": "LinPRGreedy",
    "linprucb_beta0_eta1": "LinPRUCB(α, 0, 1)",
    "linprucb_eta1": "LinPRUCB(α, β, 1)",
    "linprucb_beta0": "LinPRUCB(α, 0, η)",
    "full_information": "LinUCB, full information",
    "full_information_noisy": "LinUCB, full but noisy",
    "epsilongreedy": "EpsilonGreedy",
    "ucb": "UCB",
    "replay": "replay",
    "bred_no_jitter": "BRED, no jitter",
    "bred_jitter": "BRED with jitter",
}
SYMBOLS = {"alpha": "α", "beta": "β", "eta": "η"}
