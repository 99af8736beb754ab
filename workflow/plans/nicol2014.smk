# What rules/nicol2014.smk makes of the config: readings, jobs and files.

from rebandit_papers.nicol2014.reading import Reading as NewsReading

NICOL = config["nicol2014"]
NEWS_STATED = NewsReading.configured(NICOL)
NEWS_READINGS = {"stated": NEWS_STATED, "chosen": NEWS_STATED.changed(NICOL["chosen"])}
NEWS_BATCHES = range(0, NICOL["logs"], NICOL["logs_per_job"])
NEWS_SIZES = sorted(NICOL["sizes"])
NEWS_STEPS = sorted(
    step
    for step in {
        *NICOL["curves"]["also_at"],
        *range(0, NEWS_SIZES[-1], NICOL["curves"]["every"]),
        NEWS_SIZES[-1],
    }
    if 0 < step <= NEWS_SIZES[-1]
)
NICOL_SENSITIVITY = config["audit"]["sensitivity"]["nicol2014"]
# The runs behind each figure.
NEWS_SUBJECTS = {"fig1": "runs", "fig2": "errors", "supp_fig1": "errors", "bandwidth": "sweep"}
# The subject and the reading of each output.
NEWS_FIGURES = {
    f"{subject}{suffix}": (subject, reading)
    for subject in NEWS_SUBJECTS
    for suffix, reading in (("", "stated"), ("_as_chosen", "chosen"))
}
NEWS_PUBLISHED = {name: published(f"nicol2014_{name}") for name in ("fig1", "fig2", "supp_fig1")}

if not set(NICOL["sweep"]["sizes"]) <= set(NEWS_SIZES):
    refuse_config("nicol2014.sweep.sizes must be in nicol2014.sizes")


def news_study(name):
    """The arguments of a NewsStudy under the named reading."""
    reading = NEWS_READINGS[name]
    settings = {"ridge": reading.ridge, "jitter_constant": reading.jitter_constant}
    settings |= {"model": reading.model, "policies": reading.policies}
    return {"seed": SEED, "alpha": NICOL["alpha"], **settings}


def news_set_up(reading):
    return stated.news_set_up(reading, NICOL)


def changed_news(change):
    """The reading of a row of the sensitivity table."""
    return NEWS_STATED.changed({**change, **change.get("model", {})})


def news_subject(wildcards):
    return NEWS_FIGURES[wildcards.news_figure][0]


def news_reading(wildcards):
    return NEWS_READINGS[wildcards.get("reading") or NEWS_FIGURES[wildcards.news_figure][1]]


def news_singles(wildcards):
    """Readings that differ only in how they use the single models share their runs."""
    same = news_study(wildcards.reading) == news_study("stated")
    return f"results/nicol2014/{'stated' if same else wildcards.reading}/singles.csv"


def news_pool(wildcards):
    """The models that the runs take in turn. Without this file, each run has its own."""
    picks = news_reading(wildcards).models == "one"
    return [f"results/nicol2014/{wildcards.reading}/pool.csv"] if picks else []


def news_batch(wildcards):
    first = int(wildcards.first_log)
    return list(range(first, min(first + NICOL["logs_per_job"], NICOL["logs"])))


def news_published(wildcards):
    return NEWS_PUBLISHED.get(news_subject(wildcards), [])


def news_bonus(wildcards):
    reading = news_reading(wildcards)
    return reading.bonus if news_subject(wildcards) == "fig1" else reading.supplement_bonus


def news_figure_runs(figure):
    subject, reading = NEWS_FIGURES[figure]
    extras = NICOL["extra_estimators"] if figure == "fig2" else []
    files = expand(rules.estimate_news_extra.output, extra=extras, first_log=NEWS_BATCHES)
    return [f"results/nicol2014/{reading}/{NEWS_SUBJECTS[subject]}.csv", *files]
