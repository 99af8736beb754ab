{#- Jinja fills this in before Typst sets it; see docs/reviewing.md. -#}
{%- set reproduced, altered, differs = "reproduced", "only if altered", "differs" -%}
{%- set early = "LinPRUCB often gathers more reward than LinUCB early on" -%}
{%- set level = "LinPRUCB ends better than or comparable to LinUCB" -%}
{%- set forgetting = "Without forgetting, LinPRUCB often ends worse than LinUCB" -%}
{%- set same_data = "Table 3 and Figure 3 come from data generated in the same way" -%}
{%- set misleads = "Replay of 20,000 events makes LinUCB look worse than UCB" -%}
{%- set bred_wins = "BRED with jitter has a much smaller error than replay for LinUCB" -%}
{%- set acceleration = "Replay of T events measures a learner over T/K steps (time acceleration)" -%}
{%- set varies = "BRED measures the variability of its own estimate, for " -%}
{%- set a_tenth = "LinPRUCB's test CTR is 10% above LinUCB's on R6A" -%}
{%- set start_explains = claim(early, "as_chosen") == "holds" and config.chou2014.chosen.figures.get("start") == "linucb" -%}
{%- set chou_readings = value("search/shares", "readings", claim=early) -%}
{%- set nicol_readings = value("search/shares", "readings", claim=misleads) -%}
{%- set papers_bandwidth = rows("real_data/replay_and_bred", policy="linucb", bandwidth=50) -%}
{%- set pseudo = ["linprucb", "linprgreedy"] -%}
{%- set tested = concat([rows("real_data/web_visits", series=pseudo), rows("real_data/labelled_policies", series=pseudo)]) -%}
{%- set steps_hold = rows("claims", paper="chou2014", kind="theory").verdict.eq(reproduced).all() -%}
#import "look.typ": *
#let title = [\[Re\] Pseudo-reward bandits and bootstrapped replay]
#show: report.with(title: title)

#text(9pt, fill: accent, tracking: 0.08em)[REPLICATION · MACHINE LEARNING]
#v(-0.9em)
#text(19pt, weight: "bold", title)
#v(-0.9em)
The rebandit contributors

#text(9pt, fill: quiet)[
  A replication of Chou, Chiang, Lin and Lu @chou and of Nicol, Mary and Preux @nicol. It has not been
  peer reviewed. `snakemake --cores 8 article` regenerates it: its results are read from the workflow's
  files, and its findings are checked against them when it is typeset.
]

{% if notices or not default %}
#block(stroke: accent, inset: 8pt, width: 100%)[
  {% if not default %}*This copy comes from another config than the text was written for.*
  {% else %}*Some tables of this copy come from another config than the text was written for.*
  {% endif %}A sentence that the results do not bear out is struck through, and a number that they lack is a
  question mark.

  #set text(9pt)
  #set par(justify: false)
  {% for notice in notices %}
  - {{ notice }}
  {% endfor %}
]
{% endif %}

#block(fill: luma(245), inset: 11pt, width: 100%)[
  *Abstract.* We reimplement two papers on contextual bandits from their text. One proposes LinPRUCB, a
  learner that guesses the rewards it does not see. The other proposes BRED, which estimates from a log
  what a learner would have earned. Where a paper is silent or its numbers do not follow, we search
  {{ (chou_readings + nicol_readings)|number(",.0f") }} readings of the set-up, choosing on one part of the
  published evidence and judging on the rest.
  {% call given(claim(bred_wins, "as_stated") == "holds", claim(varies ~ "a fixed policy") == differs, claim(varies ~ "a learner") == differs) %}
  BRED keeps one of its two promises: with jitter it errs far less than replay, but for a fixed policy and for UCB its
  replicates understate how much its estimate varies.
  {% endcall %}
  {% call given(claim(misleads, "as_stated") == "fails", claim(misleads) == reproduced) %}
  That replay ranks two learners wrongly turns on choices that the paper leaves open.
  {% endcall %}
  {% call given(claim(level, "as_stated") == "holds", claim(forgetting, "as_stated") == "holds", claim(early) == altered, start_explains) %}
  LinPRUCB ends level with LinUCB and needs its forgetting. Its early lead appears under no reading that keeps to the
  text. Much of it appears if LinUCB alone must first play each arm once, so it may be a handicap of the baseline.
  {% endcall %}
  {% call given(claim(same_data) == differs) %}
  The main figure and table of that paper contradict each other.
  {% endcall %}
  {% call given(steps_hold) %}No inequality of its regret proof is broken in our simulations, which proves none.{% endcall %}
  {% call given(claim(a_tenth) == "needs data") %}
  We could not use the Yahoo logs on which both papers report, and so try their protocols on other real data.
  {% endcall %}
  {% call given(tested.lead_low.le(0).all(), papers_bandwidth.against_replay.eq("worse").any()) %}
  There no pseudo-reward policy is shown to beat LinUCB, and the paper's bandwidth for BRED can do worse
  than replay.
  {% endcall %}
]

= Introduction

In a contextual bandit, a learner sees a context $x_t in RR^d$ at each of $T$ steps, plays one of $K$ arms,
and learns the reward of that arm alone. A news site that picks one article for each visitor is the
usual example; the mean reward is then the click-through rate (CTR).

The two papers answer the same shortage from two sides. Chou et al. @chou want a learner to get more out of
each step, by updating the arms that it did not play. Nicol et al. @nicol want an evaluation to get more out
of each logged event, by using it many times. Both take LinUCB @linucb as the reference learner and replay
@replay as the reference evaluation, and both test on Yahoo's news logs, so one implementation serves both.

Of Chou et al. we read the long version @long. Only it has Appendix A, with Algorithms 2 and 3, Lemma 4 and bound (9).

We ask three things of each claim. Does it hold under the set-up that the paper states? If not, which
set-up would give it? And, for claims about real users, does it hold on other real data? Our own figures
and tables are lettered; a numbered one is the original paper's.

{% include "methods.typ" %}
{% include "audit.typ" %}
{% include "chou2014.typ" %}
{% include "nicol2014.typ" %}
{% include "theory.typ" %}
{% include "real_data.typ" %}
{% include "conclusion.typ" %}

#bibliography("references.yml")
