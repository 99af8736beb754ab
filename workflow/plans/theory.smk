# What rules/theory.smk makes of the config: settings and files.


REGRET, FAULTS, BOOTSTRAP = (config["theory"][name] for name in ("regret", "faults", "bootstrap"))
REGRET_SETTINGS = {"d{}_K{}_beta{}_eta{}".format(*each): each for each in REGRET["settings"]}
REGRET_FILES = {
    name: [f"results/theory/{setting}/{name}.csv" for setting in REGRET_SETTINGS]
    for name in ("runs", "partitions", "regret")
}
BOOTSTRAP_LOGS = [
    f"results/theory/{name}_logs.csv" for name in ("fixed", "learner", "longer_learner")
]
BOOTSTRAP_CURVES = "results/theory/fixed_errors.csv"
LEARNERS_SET_UP = news_set_up(NEWS_STATED).changed(jitter=BOOTSTRAP["jitter"])
# Only the learners' runs are on a paper's model.
LEARNERS_WORDS = LEARNERS_SET_UP.reading(stated.UNSTATED)
THEORY_CAPTIONS = {
    "chou2014": captions.regret_captions(REGRET, FAULTS),
    "nicol2014": captions.bootstrap_captions(BOOTSTRAP, LEARNERS_SET_UP),
}
# The runs behind each figure.
THEORY_FIGURES = {
    ("chou2014", "partitions"): REGRET_FILES["partitions"],
    ("chou2014", "regret"): REGRET_FILES["regret"],
    ("nicol2014", "rates"): [BOOTSTRAP_CURVES],
    ("nicol2014", "coverage"): BOOTSTRAP_LOGS,
}
LEARNER_LOGS = {
    "learner": {"size": BOOTSTRAP["interval_size"], "logs": BOOTSTRAP["learner_logs"]},
    "longer_learner": BOOTSTRAP["longer"],
}


def bootstrap_settings(*names):
    return {name: BOOTSTRAP[name] for name in ("replicates", "level", *names)}
