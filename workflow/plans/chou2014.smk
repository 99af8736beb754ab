# What rules/chou2014.smk makes of the config: readings, jobs and files.

from rebandit_papers.chou2014.reading import STARTS, TABLE3_SERIES, Reading

CHOU = config["chou2014"]
CHOU_STATED = Reading.configured(CHOU)
CHOU_READINGS = {
    "stated": CHOU_STATED,
    **{name: CHOU_STATED.changed(changes) for name, changes in CHOU["chosen"].items()},
}
CHOU_GRID = {
    **CHOU["grid"],
    "epsilon": sorted({*CHOU["grid"]["epsilon"], config["audit"]["epsilon"]}),
}
CHOU_SENSITIVITY = config["audit"]["sensitivity"]["chou2014"]
CHOU_CHANGES = [*CHOU_SENSITIVITY["readings"], CHOU_SENSITIVITY["table3_reading"]]
LEAD_READINGS = ("figures", "stated")
# The subject and the reading of each output.
CHOU_FIGURES = {
    "fig1": ("fig1", "figures"),
    "fig1_as_stated": ("fig1", "stated"),
    "fig2": ("fig2", "stated"),
    "fig2_as_chosen": ("fig2", "figures"),
    "fig3": ("fig3", "figures"),
    "fig3_as_stated": ("fig3", "stated"),
}
CHOU_TABLES = {"table3": ("table3", "stated"), "table3_as_chosen": ("table3", "table")}
CHOU_OUTPUTS = CHOU_FIGURES | CHOU_TABLES


def chou_reading(wildcards):
    return CHOU_READINGS[wildcards.get("reading") or CHOU_OUTPUTS[wildcards.chou_output][1]]


def chou_words(reading):
    return stated.chou_set_up(reading, CHOU).reading()


def chou_set_up(wildcards):
    subject, name = CHOU_OUTPUTS[wildcards.chou_output]
    return stated.chou_set_up(CHOU_READINGS[name], CHOU, subject, name)


def chou_series(wildcards):
    """None for all. Table 3's reading has long runs, and serves nothing else."""
    return list(TABLE3_SERIES) if wildcards.reading == "table" else None


def chou_subject(wildcards):
    return CHOU_OUTPUTS[wildcards.chou_output][0]


def chou_shape(wildcards):
    return [int(wildcards.n_features), int(wildcards.n_arms)]


def chou_loudness(wildcards):
    noise = chou_reading(wildcards).noise
    return config["audit"]["loud_noise"] / noise if noise else 1.0


def chou_published(wildcards):
    return published(f"chou2014_{chou_subject(wildcards)}")


def chou_caption(wildcards):
    return captions.chou_caption(chou_subject(wildcards), chou_set_up(wildcards), config)


def chou_files(name, reading, panels, extras=()):
    """The paper's files, then those of the config's own series."""
    names = [name, *(f"extra/{extra}/{name}" for extra in extras)]
    return [f"results/chou2014/{reading}/d{d}_K{k}/{each}" for each in names for d, k in panels]


def files_behind(output, name=None):
    """The runs that a figure or table shows, or the files called `name` beside them."""
    subject, reading = CHOU_OUTPUTS[output]
    name = name or ("uncertainty.csv" if subject == "fig2" else "curves.csv")
    if subject in ("fig1", "fig2"):
        panel = stated.fig1_panel(CHOU, reading) if subject == "fig1" else CHOU["fig2_panel"]
        return chou_files(name, reading, [panel])
    return chou_files(name, reading, CHOU["panels"], CHOU["extra_policies"])
