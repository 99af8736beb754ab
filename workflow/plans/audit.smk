# What rules/audit.smk makes of the config: readings and files.

from rebandit_papers.presentation.notices import config_notices

AUDIT = config["audit"]
CHOU_CASE = {
    **{key: CHOU[key] for key in ("panels", "fig1_panel", "fig2_panel", "fig2_steps")},
    **{"stated": vars(CHOU_STATED), "rules": AUDIT["rules"], "early": AUDIT["early"]},
}
PUBLISHED = {
    "chou2014": {subject: published(f"chou2014_{subject}") for subject, _ in CHOU_OUTPUTS.values()},
    "nicol2014": NEWS_PUBLISHED,
}
TRIED = {"chou2014": CHOU_READINGS, "nicol2014": NEWS_READINGS}
AUDITED_LONG_TABLES = ("search/confirmed.csv", "search/shares.csv", "real_data/differences.csv")


def audited_files(wildcards):
    """The runs under a reading. That of Table 3 has no others."""
    name = wildcards.reading
    if name == "table":
        return {"curves": chou_files("curves.csv", name, CHOU["panels"])}
    panels = sorted({*map(tuple, [*CHOU["panels"], stated.fig1_panel(CHOU, name)])})
    terms = chou_files("uncertainty.csv", name, [CHOU["fig2_panel"]])
    return {"curves": chou_files("curves.csv", name, panels), "terms": terms}


def tried(name):
    return [f"results/audit/{paper}/{each}/{name}.csv" for paper in TRIED for each in TRIED[paper]]


def output_csvs(*stems):
    return [f"paper_outputs/{stem}.csv" for stem in stems]


def audit_notices(wildcards):
    found = as_they_stand(*AUDITED_LONG_TABLES)(wildcards)
    notices = config_notices({name: Path(path) for name, (path, _) in found.items()}, config)
    return [*stated.config_departures(config), *notices.values()]


AUDIT_PUBLISHED = {
    f"published_{name}": [published(f"chou2014_{file}")]
    for name, file in (("fig3", "fig3"), ("table3", "table3"), ("yahoo", "yahoo_tables"))
}
# Everything that a verdict may read or name as its evidence.
AUDIT_INPUTS = {
    **AUDIT_PUBLISHED,
    "trials": [*tried("trials"), "results/audit/chou2014/fig2_fitted/trials.csv"],
    **{
        f"chou_{subject}": output_csvs(
            *(f"chou2014/{name}" for name in CHOU_OUTPUTS if name.startswith(subject))
        )
        for subject in PUBLISHED["chou2014"]
    },
    "chou_lead": output_csvs("chou2014/early_lead"),
    "chou_moved": chou_files("moved.csv", "stated", [CHOU["fig2_panel"]]),
    "policy_times": output_csvs("chou2014/claims_times"),
    **{name: output_csvs(f"chou2014/{name}") for name in YAHOO_TABLES},
    "r6a_runs": yahoo_parts("testing", YAHOO_TABLES["table1"]),
    "r6b_runs": yahoo_parts("testing", YAHOO_TABLES["table2"]),
    **{
        f"nicol_{name}": output_csvs(f"nicol2014/{name}", f"nicol2014/{name}_as_chosen")
        for name in NEWS_SUBJECTS
    },
    **{f"nicol_{name}": output_csvs(f"nicol2014/{name}") for name in DYNAMICS_RUNS},
    **{f"nicol_{name}_runs": runs[:1] for name, runs in DYNAMICS_RUNS.items()},
    "nicol_variability": output_csvs("nicol2014/variability"),
    "nicol_fig3": output_csvs("nicol2014/fig3"),
    "nicol_marks": output_csvs("nicol2014/fig3_marks"),
    "chou_faults": output_csvs("chou2014/theory_faults"),
    "chou_theory": output_csvs("chou2014/theory_checks"),
    "chou_theory_runs": [path for paths in REGRET_FILES.values() for path in paths],
    "nicol_theory": output_csvs("nicol2014/theory_checks"),
    "nicol_theory_runs": [*BOOTSTRAP_LOGS, BOOTSTRAP_CURVES],
}
