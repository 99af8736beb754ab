# Where the default run's time goes.


rule tabulate_rule_times:
    input:
        default_outputs(),
    output:
        final("rule_times", "csv", "md", "tex"),
    benchmark:
        benchmark_file("tabulate_rule_times")
    localrule: True
    threads: 1
    resources:
        mem_mb=400,
        runtime=2,
    params:
        code=code("tabulate_rule_times.py"),
        rules=[each.name for each in workflow.rules if each.output],
        caption=(
            "Wall time and sampled peak memory of each rule's jobs, at their latest run. A job that "
            "compiles a kernel, or waits for another to, counts that time."
        ),
    script:
        "../scripts/tabulate_rule_times.py"


rule rule_times:
    input:
        rules.tabulate_rule_times.output,
