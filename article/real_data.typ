{%- set plans = "real_data.tune_and_test.web_visits_" -%}
{%- set levels = [made_under("real_data/web_visits", "audit.rules.level"), made_under("real_data/labelled_policies", "audit.rules.level")] -%}
{%- set policies = concat([rows("real_data/web_visits"), rows("real_data/labelled_policies")]) -%}
{%- set r6a = rows("real_data/web_visits", dataset="web_visits_r6a").set_index("series") -%}
{%- set r6b = rows("real_data/web_visits", dataset="web_visits_r6b").set_index("series") -%}
{%- set narrow = rows("real_data/replay_and_bred", policy="linucb", bandwidth=10) -%}
{%- set shortest = rows("real_data/replay_and_bred")["T"].min() -%}
{%- macro error(dataset, series, bandwidth) -%}
{{ value("real_data/replay_and_bred", dataset=dataset, policy="linucb", T=shortest, series=series, bandwidth=bandwidth)|number(".2f") }}
{%- endmacro -%}
= Other real data

Yahoo's logs R6A and R6B cannot be redistributed.
{% call given(rows("claims").dropna(subset="on_other_data").verdict.eq("needs data").all()) %}We did not have them.{% endcall %}
The workflow reads them if it is given them; otherwise it runs the same protocols on a simulated stand-in, by which no published number is
judged. To learn whether the papers' conclusions travel, we use three public data sets in which every arm's
reward is known. Only the logging is simulated, so a policy's true online reward can be measured.

The first records which areas of a web site each user visited @msweb. We take
{{ r6b.K.iloc[0] }} areas as arms, and an arm pays if the user visited it. With visits to other areas and a
constant as the context, this has R6B's shape ($d = {{ r6b.d.iloc[0] }}$), and a random arm earns
{{ r6a.ctr_online["random"]|number(".1%") }}. Memberships of {{ r6a.d.iloc[0] - 1 }} clusters, fitted on other
users, and a constant give R6A's. Nothing changes over time, and a visit is no response to being shown, so
this is evidence about real preferences and not about Yahoo's front page. The other two, letter @letter and
satimage @satimage, are classification data with an arm for each class.

== Tuning and testing by replay

As in Chou et al., each policy is tuned by replay of one log and tested by replay of another. We repeat
the whole protocol on fresh logs, so that the intervals of @tested include the noise of the tuning.
{% call given(made_under("real_data/web_visits", plans ~ "r6a.testing_visits") == 4000000, made_under("real_data/web_visits", plans ~ "r6a.tuning_visits") == 50000, made_under("real_data/web_visits", plans ~ "r6a.grid.alpha") == config.yahoo.full.grid.alpha) %}
R6A's shape has the paper's grid and sizes. The others have coarser grids and shorter tests.
{% endcall %}
A test in R6B's shape has {{ made_under("real_data/web_visits", plans ~ "r6b.testing_visits")|number(",.0f") }} events. Ties between arms are broken at random.

{% call given(tested.lead_low.le(0).all()) %}
On none of the four is LinPRUCB or LinPRGreedy significantly ahead of LinUCB, and in {{ tested.lead_high.lt(0).sum() }} of the
{{ tested|length }} cases one is significantly behind.
{% endcall %}
{% call given(claim(a_tenth, "on_other_data") == "unsettled") %}
In R6A's shape LinPRUCB's lead lies between
{{ (r6a.lead_low["linprucb"] / r6a.ctr_online["linucb"])|number("+.0%") }} and
{{ (r6a.lead_high["linprucb"] / r6a.ctr_online["linucb"])|number("+.0%") }}, where the paper has +10%.
{% endcall %}
{% call given(claim("LinGreedy has the best test CTR on R6B", "on_other_data") == "fails", policies[policies.series == "lingreedy"].lead_high.lt(0).all()) %}
LinGreedy's surprising first place on R6B does not carry over: it is behind LinUCB on all four.
{% endcall %}
{% call given((tested[tested.series == "linprgreedy"].lead.values > policies[policies.series == "lingreedy"].lead_high.values).all()) %}
LinPRGreedy, which selects as cheaply, makes up most of that gap, which suggests that pseudo-rewards do explore.
{% endcall %}
@elsewhere gives the outcome of each of the papers' claims about Yahoo's logs.

#sheet(
  [Chou et al.’s protocol on real data with simulated logging: mean CTR ± one standard error. The true CTR is
    that of an online run of as many steps as replay keeps. Intervals are paired, at
    {{ levels|map("number", ".0%")|unique|join(" and ") }}.],
  6, (left, left, right, right, right, right),
  ([data], [policy], [tuning], [testing], [true], [true, less LinUCB's]),
  {% for dataset, own in policies.groupby("dataset", sort=false) %}
  table.cell(rowspan: {{ own|length }})[{{ datasets[dataset].label|replace(", ", ", \\ ") }} \ ({{ own.runs.iloc[0] }} runs)],
  {% for row in own.itertuples() %}
  [{{ labels[row.series] }}], [{{ row.ctr_tuning|number }}],
  [{{ row.ctr_testing|number }} ± {{ row.ctr_testing_se|number }}],
  [{{ row.ctr_online|number }} ± {{ row.ctr_online_se|number }}],
  [{% if row.series != "linucb" %}{{ row.lead_low|number("+.3f") }} to {{ row.lead_high|number("+.3f") }}{% endif %}],
  {% endfor %}
  {% if not loop.last %}rule,{% endif %}
  {% endfor %}
) <tested>

#sheet(
  [The claims about Yahoo's logs, tried on web visits of the same shape with simulated logging. A claim fails
    only if the whole interval is against it, by more than the tolerance where it gives a size.],
  3, left, ([claim], [verdict], [on web visits]),
  {% for row in rows("claims").dropna(subset="on_other_data").itertuples() %}
  [{{ row.claim|text }}], [{{ row.verdict }}], [{{ row.on_other_data }}],
  {% endfor %}
) <elsewhere>

== Replay and BRED

{% call given(rows("real_data/replay_and_bred", policy="ucb", series="bred").against_replay.eq("better").all()) %}
For UCB, which needs no jitter, BRED errs less than replay on every data set and size.
{% endcall %}
For LinUCB all depends on the bandwidth (@bandwidths).
{% call given(rows("real_data/replay_and_bred", policy="linucb", series="bred", bandwidth=0, T=shortest, dataset=["web_visits_r6a", "web_visits_r6b"]).against_replay.eq("worse").all()) %}
Without jitter BRED overfits, and on {{ shortest|number(",.0f") }} web visits it is worse than replay.
{% endcall %}
{% call given(rows("real_data/replay_and_bred", dataset="satimage", bandwidth=50).against_replay.eq("worse").all(), rows("real_data/replay_and_bred", dataset="web_visits_r6b", bandwidth=50).against_replay.ne("better").all()) %}
The paper's $50 slash sqrt(T)$ can drown the context. In R6B's shape it gains nothing, and on satimage it is
worse than replay, with an error of {{ error("satimage", "bred", 50) }} against
{{ error("satimage", "replay", 0) }} at $T = {{ shortest }}$.
{% endcall %}
{% call given(narrow.against_replay.eq("better").mean() > 0.5) %}
A fifth of that bandwidth beats replay in {{ narrow.against_replay.eq("better").sum() }} of {{ narrow|length }}
cases.
{% endcall %}
The paper does not claim that its constant transfers, and leaves the choice open. But a user has no truth to
choose by, and the estimate moves with the bandwidth by more than the differences that one wants to detect.

#output("real_data/replay_and_bred", [What replay and BRED make of LinUCB on real data.]) <bandwidths>
