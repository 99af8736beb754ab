# The sensitivity tables, and a verdict on every claim of both papers.

AUDIT = config["audit"]
CHOU_READINGS = AUDIT["sensitivity"]["chou2014"]
NICOL_READINGS = AUDIT["sensitivity"]["nicol2014"]
CHOU_SETUP = {"seed": SEED, "steps": CHOU["steps"], "noise": CHOU["noise"]}
AUDITED_PANELS = sorted({*map(tuple, [*CHOU["panels"], CHOU["fig1_panel"]])})


rule run_chou_sensitivity:
    input:
        tuning=chou_files("tuning.csv", "ball", CHOU["panels"]),
    output:
        "results/audit/chou_sensitivity.csv",
    benchmark:
        benchmark_file("run_chou_sensitivity")
    threads: 1
    resources:
        mem_mb=600,
        runtime=5,
    params:
        code=code("run_chou_sensitivity.py"),
        setup=CHOU_SETUP,
        ridge=CHOU["ridge"],
        readings=[*CHOU_READINGS["readings"], CHOU_READINGS["table3_reading"]],
        runs=CHOU_READINGS["runs"],
    script:
        "../scripts/run_chou_sensitivity.py"


rule tabulate_chou_sensitivity:
    input:
        runs=rules.run_chou_sensitivity.output[0],
        table3=resource("published/chou2014_table3.csv"),
        fig3=resource("published/chou2014_fig3.csv"),
    output:
        final("chou2014/sensitivity", "csv", "md", "tex"),
    benchmark:
        benchmark_file("tabulate_chou_sensitivity")
    localrule: True
    threads: 1
    resources:
        mem_mb=400,
        runtime=2,
    params:
        code=code("tabulate_chou_sensitivity.py"),
        early=AUDIT["early"],
        caption=(
            "Chou et al. 2014: the final mean reward under other readings, at the parameters chosen "
            f"on the stated set-up. {CHOU_RUNS}, unless the row says otherwise; mean ± standard "
            f"error of {CHOU_READINGS['runs']} fresh seeds. No policy can beat the oracle, which "
            "knows every arm's vector. The early lead is LinPRUCB's mean reward minus LinUCB's over "
            f"the first {AUDIT['early']:.0%} of the steps."
        ),
    script:
        "../scripts/tabulate_chou_sensitivity.py"


rule run_nicol_sensitivity:
    output:
        "results/audit/nicol_sensitivity.csv",
    benchmark:
        benchmark_file("run_nicol_sensitivity")
    threads: 1
    resources:
        mem_mb=600,
        runtime=5,
    params:
        code=code("run_nicol_sensitivity.py"),
        study=NEWS_STUDY,
        plan={
            **NICOL_READINGS,
            **{key: NICOL[key] for key in ("jitter", "replicates", "truth_runs")},
            "bonus": NICOL["bonus"]["fig1"],
            "steps": sorted({*NEWS_STEPS, NICOL_READINGS["size"]}),
        },
    script:
        "../scripts/run_nicol_sensitivity.py"


rule tabulate_nicol_sensitivity:
    input:
        **{
            name: resource(f"published/nicol2014_{name}.csv")
            for name in ("fig1", "fig2", "supp_fig1")
        },
        runs=rules.run_nicol_sensitivity.output[0],
    output:
        final("nicol2014/sensitivity", "csv", "md", "tex"),
    benchmark:
        benchmark_file("tabulate_nicol_sensitivity")
    localrule: True
    threads: 1
    resources:
        mem_mb=400,
        runtime=2,
    params:
        code=code("tabulate_nicol_sensitivity.py"),
        caption=(
            "Nicol et al. 2014: the headline numbers under other readings. Simulated data (the news "
            f"model); each row changes one of our choices ({news_reading(NICOL, NICOL['bonus']['fig1'])}). "
            f"Mean ± standard error: CTRs over {NICOL_READINGS['models']} models, absolute errors "
            f"over {NICOL_READINGS['logs']} logs of {NICOL_READINGS['size']:,} events."
        ),
    script:
        "../scripts/tabulate_nicol_sensitivity.py"


rule probe_chou_claims:
    input:
        tuning=[
            *chou_files(
                "tuning.csv", "ball", sorted({*AUDITED_PANELS, tuple(CHOU["fig2_panel"])})
            ),
            *chou_files("tuning.csv", "uniform_length", AUDITED_PANELS),
        ],
    output:
        "results/audit/chou_probes.csv",
    benchmark:
        benchmark_file("probe_chou_claims")
    threads: 1
    resources:
        mem_mb=700,
        runtime=5,
    params:
        code=code("probe_chou_claims.py"),
        setup=CHOU_SETUP,
        chou=CHOU,
        epsilon=AUDIT["epsilon"],
        loud_noise=AUDIT["loud_noise"],
        table3_reading=CHOU_READINGS["table3_reading"],
    script:
        "../scripts/probe_chou_claims.py"


rule time_chou_claims:
    output:
        final("chou2014/claims_times", "csv"),
        # This rule has no input, so only a missing intermediate makes a fresh clone run it.
        touch("results/audit/timed"),
    benchmark:
        benchmark_file("time_chou_claims")
    threads: workflow.cores
    resources:
        mem_mb=700,
        runtime=3,
    params:
        code=code("time_chou_claims.py"),
        timing=AUDIT["timing"],
        seed=SEED,
        caption=(
            "The times behind the verdicts on speed: processor seconds for 50,000 selections and "
            f"50,000 updates, the least of {AUDIT['timing']['repeats']} or more measurements, scaled up "
            "where fewer were timed. Simulated stand-in, not Yahoo data."
        ),
    script:
        "../scripts/time_chou_claims.py"


def published(name):
    return [resource(f"published/{name}.csv")]


def committed(name):
    return [f"paper_outputs/{name}.csv"]


# Everything that a verdict may read or name as its evidence.
AUDIT_INPUTS = {
    **{
        f"chou_{name}": committed(f"chou2014/{name}")
        for name in (*CHOU_FIGURES, "table3", "sensitivity")
    },
    **{f"chou_runs_{law}": chou_files("curves.csv", law, AUDITED_PANELS) for law in CHOU_LAWS},
    "chou_probes": rules.probe_chou_claims.output,
    "chou_sensitivity_runs": rules.run_chou_sensitivity.output,
    "policy_times": rules.time_chou_claims.output[:1],
    **{f"published_{name}": published(f"chou2014_{name}") for name in ("fig1", "fig3", "table3")},
    "published_yahoo": published("chou2014_yahoo_tables"),
    **{name: committed(f"chou2014/{name}") for name in YAHOO_TABLES},
    **{f"{name}_times": committed(f"chou2014/{name}_times") for name in YAHOO_TABLES},
    "r6a_runs": yahoo_parts("testing", YAHOO_TABLES["table1"]),
    "r6b_runs": yahoo_parts("testing", YAHOO_TABLES["table2"]),
    **{f"nicol_{name}": committed(f"nicol2014/{name}") for name in (*NEWS_FIGURES, "fig3")},
    **{f"nicol_{name}": [f"results/nicol2014/{name}.csv"] for name in ("runs", "errors", "sweep")},
    "nicol_marks": committed("nicol2014/fig3_marks"),
    **{
        f"published_nicol_{name}": published(f"nicol2014_{name}")
        for name in ("fig1", "fig2", "supp_fig1")
    },
    "chou_theory": committed("chou2014/theory_checks"),
    "chou_theory_runs": rules.check_theory_regret.input,
    "nicol_theory": committed("nicol2014/theory_checks"),
    "nicol_theory_runs": rules.check_theory_bootstrap.input,
}


rule audit_claims:
    input:
        **{name: list(map(str, files)) for name, files in AUDIT_INPUTS.items()},
    output:
        final("claims", "csv", "md"),
    benchmark:
        benchmark_file("audit_claims")
    localrule: True
    threads: 1
    resources:
        mem_mb=600,
        runtime=2,
    params:
        code=code("audit_claims.py"),
        settings={name: config[name] for name in ("audit", "chou2014", "nicol2014")},
        caption=(
            "A verdict on every table cell, curve and testable claim of both papers, computed from "
            f"the other outputs with a tolerance of {AUDIT['rules']['tolerance']:.0%}."
        ),
    script:
        "../scripts/audit_claims.py"


rule chou2014_sensitivity:
    input:
        rules.tabulate_chou_sensitivity.output,
        rules.run_chou_sensitivity.output,


rule nicol2014_sensitivity:
    input:
        rules.tabulate_nicol_sensitivity.output,
        rules.run_nicol_sensitivity.output,


rule claims:
    input:
        rules.audit_claims.output,
        rules.audit_claims.input,
        rules.time_chou_claims.output,
