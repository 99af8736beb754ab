{%- set fastest = config.nicol2014.drift.changes|max -%}
{%- set control = rows("controls", paper="chou2014", source="Figure 3", under="figures", against="another series'") -%}
{%- macro drift(series) -%}
{{ value("nicol2014/drift", series=series, changes=fastest)|number }}
{%- endmacro -%}
= Beyond the papers

*An estimate with an interval, and nothing to tune.* Our library's `evaluate` replaces the jitter by a
model. It fits a Bayesian model of the rewards, runs the learner in environments drawn from the posterior, and
corrects the result by the model's importance-weighted errors on the log, as a doubly robust estimate does.
Its interval adds the posterior uncertainty about what would be learnt to the log's sampling error. That rests on working
assumptions, so we measure its coverage.
{% if "evaluation/study.csv" in files %}
{% set study = rows("evaluation/study") %}
{% set held, others = study[study.held_out], rows("evaluation/study", held_out=false) %}
The study in @study has {{ study|length }} settings of environment, logger, learner and size, with
{{ study.logs.min() }} simulated logs each. Of its {{ study.model.nunique() }} environments,
{{ held.model.nunique() }} were held out before the method was developed. In those, the
{{ made_under("evaluation/study", "study.level")|number(".0%") }} interval holds the truth in {{ held.coverage.mean()|number(".0%") }} of
logs, and in {{ held.coverage.min()|number(".0%") }} in the worst setting; in the others, in
{{ others.coverage.mean()|number(".0%") }} and {{ others.coverage.min()|number(".0%") }}.
Over the held-out environments, its error is {{ gmean(held.evaluate_error / held.replay_error)|number(".2f") }} times
replay's and {{ gmean(held.evaluate_error / held.bred_best_error)|number(".2f") }} times that of BRED with each
setting's best bandwidth in hindsight (geometric means).

#output("evaluation/study", [The study of `evaluate`.], width: 86%) <study>
{% endif %}

*A non-stationary environment.* Nicol et al. motivate BRED by news that goes stale, and propose to run it in successive
windows, but show no such experiment. @drift is ours.
{% call given(claim("In a changing world, replay errs more than BRED in windows") == reproduced, claim("In a changing world, BRED needs windows") == reproduced) %}
It bears them out: BRED in windows errs less than replay, and plain BRED, which blurs the periods together,
needs them.
{% endcall %}
With {{ fastest }} changes during a log, the errors are {{ drift("replay") }} for replay, {{ drift("bred") }} for
plain BRED, {{ drift("bred_windowed") }} in windows, and {{ drift("evaluate") }} for `evaluate`, which finds the
changes itself.

#output("nicol2014/drift", [Each method's error as the environment changes faster.], width: 84%) <drift>

#place.flush()

= Limits and conclusion

We worked from the papers alone, without their authors' code or advice. A verdict of _differs_ speaks of the
readings that we searched, and a set-up outside them may give the number. Our tests are not corrected for
their number. The rule for curves is lenient where the published ones are low and noisy:
under the chosen reading it also accepts {{ control.accepted.sum() }} of {{ control.pairs.sum() }} pairings of one
of our curves with another policy's in Figure 3.

{% call given(claim(bred_wins) == reproduced, papers_bandwidth.against_replay.eq("worse").any()) %}
Nicol et al.'s diagnosis of replay and their remedy stand, provided that the bandwidth suits the data.
{% endcall %}
{% call given(claim(level) == reproduced, claim(early) == altered, claim(same_data) == differs, tested.lead_low.le(0).all()) %}
Chou et al.'s algorithm works and keeps up with LinUCB, but we find neither a general early lead nor an
advantage on other real data. Their simulated numbers do not follow from the set-up that they state.
{% endcall %}
