{%- set control = rows("controls", paper="chou2014", source="Figure 3", under="figures", against="another series'") -%}
= Limits and conclusion

We worked from the papers alone, without their authors' code or advice. A verdict of _differs_ speaks of the
readings that we searched, and a set-up outside them may give the number. Our tests are not corrected for
the number of claims or of readings. The rule for curves is lenient where the published ones are low and noisy:
under the chosen reading it also accepts {{ control.accepted.sum() }} of {{ control.pairs.sum() }} pairings of one
of our curves with another policy's in Figure 3.

{% if "evaluation/study.csv" in files %}
{% set study = rows("evaluation/study") %}
Our library has an estimator, `evaluate`, that replaces the jitter by a Bayesian model of the rewards and gives an interval. In a study
of {{ study|length }} simulated settings its {{ made_under("evaluation/study", "study.level")|number(".0%") }} interval held the truth in
{{ study[study.held_out].coverage.mean()|number(".0%") }} of the logs from held-out environments, and in
{{ study.coverage.min()|number(".0%") }} in the worst of all settings. It is no part of this replication; `docs/evaluation.md` describes it.
{% endif %}

{% call given(claim(bred_wins) == reproduced, papers_bandwidth.against_replay.eq("worse").any(), claim(varies ~ "a fixed policy") == differs) %}
Nicol et al.’s diagnosis of replay and their remedy stand, provided that the bandwidth suits the data. Their replicates
should not be read as the estimate's uncertainty.
{% endcall %}
{% call given(claim(level) == reproduced, claim(early) == altered, claim(same_data) == differs, tested.lead_low.le(0).all()) %}
Chou et al.’s algorithm works and keeps up with LinUCB, but we find neither a general early lead nor an
advantage on other real data. Their simulated numbers do not follow from the set-up that they state, and
the lead that they show may come from how their LinUCB starts.
{% endcall %}
