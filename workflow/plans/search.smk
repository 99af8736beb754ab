# What rules/search.smk makes of the config: readings, batches and files.

from rebandit_papers.search import space

SEARCH = config["search"]
SEARCH_POINTS = {
    paper: list(space.readings(TRIED[paper]["stated"], SEARCH[paper]).values()) for paper in TRIED
}
SEARCH_BATCHES = {
    paper: space.batches(SEARCH_POINTS[paper], shared)
    for paper, shared in (
        ("chou2014", ("law", "ridge", "noise", "eta_power")),
        ("nicol2014", ("variances", "relevant_features", "intercept")),
    )
}
SEARCH_SETTINGS = {
    "chou2014": {
        **CHOU_CASE,
        "seed": SEED,
        "grids": {"screen": SEARCH["chou2014"]["grid"], "confirm": CHOU_GRID},
    },
    "nicol2014": {
        **{key: NICOL[key] for key in ("alpha", "jitter", "sweep")},
        **{"stated": vars(NEWS_STATED), "rules": AUDIT["rules"], "seed": SEED},
        **{"steps": NEWS_STEPS, "nearest": NICOL["singles"]["nearest"]},
    },
}
SEARCH_CHOICE = {
    **{key: SEARCH[key] for key in ("cost_of_a_change", "finalists", "hopes")},
    **{"chou2014": {"choose_on": SEARCH["chou2014"]["choose_on"]}, "nicol2014": {}},
}


def search_batch(wildcards):
    numbers = SEARCH_BATCHES[wildcards.paper][int(wildcards.batch)]
    points = SEARCH_POINTS[wildcards.paper]
    return {each: (points[each], search_words(wildcards.paper, points[each])) for each in numbers}


def search_words(paper, changes):
    reading = TRIED[paper]["stated"].changed(changes)
    return chou_words(reading) if paper == "chou2014" else news_set_up(reading).reading()


def search_files(stage, *papers):
    batches = [(paper, batch) for paper in papers for batch in range(len(SEARCH_BATCHES[paper]))]
    return [f"results/search/{paper}/{stage}/{batch}.csv" for paper, batch in batches]


def search_settings(stage):
    return lambda w: {**SEARCH_SETTINGS[w.paper], stage: SEARCH[w.paper][stage]}


def search_published(wildcards):
    return list(PUBLISHED[wildcards.paper].values())
