# What a reviewer reads: the provenance record, the article, the notebooks and Snakemake's report.


include: "../plans/review.smk"


report: "../report/workflow.rst"


# A rule of its own, so that a change of config does not read gigabytes of logs again.
rule checksum_inputs:
    input:
        FIRST_RUN,
        files=list(RAW_INPUTS.values()),
    output:
        "results/provenance/checksums.json",
    log:
        "results/logs/checksum_inputs/job.log",
    benchmark:
        "results/benchmarks/checksum_inputs/job.tsv"
    params:
        code=code_of("review/checksum_inputs"),
        raw=content_of(*RAW_INPUTS.values()),
        names=list(RAW_INPUTS),
    script:
        "../scripts/review/checksum_inputs.py"


rule record_provenance:
    input:
        rules.checksum_inputs.output,
    output:
        final("provenance", "json"),
    log:
        "results/logs/record_provenance/job.log",
    benchmark:
        "results/benchmarks/record_provenance/job.tsv"
    localrule: True
    params:
        code=code_of("review/record_provenance"),
        # A user's own evaluations and experiments make nothing in paper_outputs/.
        config=public_config({key: config[key] for key in config.keys() - OWN_WORK}),
        packages=versions(),
        caption="The config, seeds, package versions and input checksums behind the outputs.",
    script:
        "../scripts/review/record_provenance.py"


rule typeset_article:
    input:
        after_long_runs,
        text=ARTICLE_TEXT,
        outputs=[*article_outputs(), *rules.record_provenance.output],
    output:
        final("article", "pdf"),
    log:
        "results/logs/typeset_article/job.log",
    benchmark:
        "results/benchmarks/typeset_article/job.tsv"
    localrule: True
    params:
        code=code_of("review/typeset_article"),
        raw=content_of(ARTICLE_TEXT),
        long_files=as_they_stand(*with_records(ARTICLE_LONG_FILES)),
        caption="The replication report: what was reproduced, what was not, and why.",
    script:
        "../scripts/review/typeset_article.py"


rule execute_notebook:
    input:
        after_long_runs,
        notebook_outputs,
        notebook=notebook_file,
    output:
        report(
            "results/notebooks/{notebook}.html",
            caption="../report/caption.rst",
            category="notebooks",
            labels={"notebook": "{notebook}"},
        ),
    log:
        "results/logs/execute_notebook/{notebook}.log",
    benchmark:
        "results/benchmarks/execute_notebook/{notebook}.tsv"
    localrule: True
    params:
        code=code_of("review/execute_notebook"),
        raw=content_of(notebook_file, str(ROOT / "article/config.sha256")),
        imported=lambda w: notebook_inputs.code_fingerprint(notebook_file(w)),
        long_files=notebook_long_files,
        caption=lambda w: notebook_inputs.CAPTIONS[w.notebook],
    script:
        "../scripts/review/execute_notebook.py"


TARGETS |= {"provenance": [*rules.record_provenance.output, *rules.checksum_inputs.output]}
TARGETS |= {
    "article": [*rules.typeset_article.output, *default_outputs()],
    "notebooks": [
        *expand(rules.execute_notebook.output, notebook=notebook_inputs.CAPTIONS),
        *rules.typeset_article.output,
        *default_outputs(),
    ],
}
