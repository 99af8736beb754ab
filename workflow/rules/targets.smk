# A rule for each short target of the stages, and `everything`.

LONG_TARGETS["everything"] = [path for files in LONG_TARGETS.values() for path in files]


for name, files in TARGETS.items():

    rule:
        name:
            name
        input:
            files,


for name, files in LONG_TARGETS.items():

    rule:
        name:
            name
        input:
            ask_of_long_runs(files),
            default_outputs() if name == "everything" else [],


checkpoint finish_long_runs:
    input:
        lambda _: sorted(ASKED_OF_LONG_RUNS),
    output:
        touch("results/long_runs_finished"),
    localrule: True
