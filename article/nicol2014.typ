{%- set longest = config.nicol2014.sizes|max -%}
{%- set sweep = rows("nicol2014/bandwidth") -%}
{%- set constants = sweep.value * sweep["T"] ** 0.5 -%}
{%- set ratios = rows("nicol2014/variability") -%}
{%- set learners = ratios[ratios.under != "ours"] -%}
{%- set gaps = rows("nicol2014/fig2").assign(gap=(rows("nicol2014/fig2").value - rows("nicol2014/fig2").published).abs()).groupby("series")[["gap", "published"]].sum() -%}
{%- set others = rows("claims", paper="nicol2014", kind="curve", source=["Figure 2", "supplement, Figure 1"]) -%}
{%- set longer = "_t_" ~ "{:_}".format(config.theory.bootstrap.longer.size) ~ "_" -%}
{%- macro error(series, size, column="value") -%}
{{ value("nicol2014/fig2", column, series=series, T=size)|number }}
{%- endmacro -%}
{%- macro covers(name) -%}
{{ value("nicol2014/theory_checks", check="coverage_" ~ name)|number(".0%") }}
{%- endmacro -%}
= Nicol et al.: bootstrapped replay

In the paper's news model a user $c ~ cal(N)(0, I)$ in $RR^15$ clicks article $a$ with probability
$q_a + w_a^top c$. The learner sees $c$ through noise $cal(N)(0, 1 slash 2)$, and has no constant feature. Four
articles please everyone, with a high $q_a$ and $w_a = 0$. Six suit a niche, with a low $q_a$ and $m$ weights from
$cal(N)(0, 1 slash 5)$. As stated we read both spreads as variances, since the paper writes $cal(N)(0, h^2)$
elsewhere; take $m = 1$; and draw a new model for each run. UCB ignores the context, and adds a bonus to the mean of an arm's $n$ rewards.
We take $alpha sqrt(ln t slash n)$, as in the algorithm that the paper cites @ucb, with the paper's $alpha = 1$ for its $sqrt(2)$. The paper speaks of "the model", from which we infer that it drew one.
{% call given(config.nicol2014.chosen == {"variances": false, "relevant_features": 2, "bonus": "constant", "models": "one"}, others.as_chosen.eq("holds").sum() <= others.as_stated.eq("holds").sum()) %}
The chosen reading is fitted to its Figure 1: standard deviations, $m = 2$, the bonus $alpha slash sqrt(n)$, and the
{{ config.nicol2014.singles.nearest }} of {{ config.nicol2014.singles.models }} models that come nearest. It is faithful too, but does no better on the curves
held out: {{ others.as_chosen.eq("holds").sum() }} of {{ others|length }} match, against {{ others.as_stated.eq("holds").sum() }} as stated.
{% endcall %}

== The first promise: a more accurate estimate

{% call given(claim("LinUCB is better than UCB over 20,000 steps", "as_stated") == "holds", claim(acceleration, "as_stated") == "holds") %}
Time acceleration is as described: replay of $T$ events gives what a learner earns in $T slash K$ steps, under
{{ claim(acceleration, "share")|faithful }} faithful readings.
{% endcall %}
{% call given(claim(misleads, "as_stated") == "fails", claim(misleads, "as_chosen") == "holds") %}
Whether it then reverses the order of LinUCB and UCB, as in Figure 1, turns on the open choices. As stated LinUCB
is already ahead at step $T slash K$, and replay ranks the two correctly (@curves). The reversal appears under the chosen
reading (@fitted), and under {{ claim(misleads, "share")|faithful }} in all.
{% endcall %}

{% call given(claim(bred_wins, "as_stated") == "holds", rows("claims", paper="nicol2014", source="Figure 2", kind="curve").as_stated.eq("holds").all()) %}
That BRED with jitter errs far less than replay holds under {{ claim(bred_wins, "share")|faithful }} (@errors). On
{{ longest|number(",.0f") }} events replay errs by {{ error("replay", longest) }} and BRED by
{{ error("bred_jitter", longest) }}; the paper has {{ error("replay", longest, "published") }} and
{{ error("bred_jitter", longest, "published") }}. Our three curves lie {{ (gaps.gap / gaps.published).min()|number(".0%") }} to
{{ (gaps.gap / gaps.published).max()|number(".0%") }} from the published ones, and match only because single models differ as much.
{% endcall %}
{% call given(claim("A contextual learner needs jitter", "as_stated") == "holds", value("nicol2014/fig2", "bias", series="bred_no_jitter", T=2000) > value("nicol2014/fig2", series="replay", T=2000)) %}
Jitter is essential: without it BRED overestimates LinUCB by {{ error("bred_no_jitter", 2000, "bias") }} on
{{ 2000|number(",.0f") }} events, which is worse than replay.
{% endcall %}
{% call given(claim("A good bandwidth goes as 1/√T", "as_stated") == "holds", sweep.exponent.gt(-0.5 + 2 * sweep.exponent_se).all()) %}
A bandwidth of order $1 slash sqrt(T)$ is a good choice, as the paper finds: it beats any constant one and any of order
$1 slash T$. The very best falls a little more slowly, as $T$ to the power {{ sweep.exponent.iloc[0]|number(".2f") }} ±
{{ sweep.exponent_se.iloc[0]|number(".2f") }}, with $h sqrt(T)$ from {{ constants.min()|number(".0f") }} to
{{ constants.max()|number(".0f") }} (@sweep).
{% endcall %}
{% call given(claim("BRED improves significantly on replay for UCB", "as_stated") == "holds") %}
The supplement's gain for UCB holds too (@supplement).
{% endcall %}

#output("nicol2014/fig1", [Figure 1 of Nicol et al., as stated.]) <curves>

#output("nicol2014/fig1_as_chosen", [The same under the chosen reading. It was fitted to these curves, so the agreement is no test.]) <fitted>

#output("nicol2014/fig2", [Figure 2 of Nicol et al., as stated (left), and the side on which each method errs (right).]) <errors>

#output("nicol2014/bandwidth", [The best bandwidth at each size of log.]) <sweep>

#output("nicol2014/supp_fig1", [Figure 1 of Nicol et al.’s supplement, as stated.]) <supplement>

== The second promise: a measure of the estimate's quality

The abstract promises a measure of the quality of the estimate, and the conclusion calls it "an extremely
accurate estimation of the variability of the estimator". No experiment of the paper tests that. We compare the standard
deviation of BRED's replicates with that of its estimate from one log of a model to the next (@variability).
{% call given(claim(varies ~ "a fixed policy") == differs, claim(varies ~ "a learner") == differs, learners[learners.policy == "ucb"].value.gt(1).all()) %}
For a fixed randomised policy, the case of the paper's theorems, the estimate varies
{{ value("nicol2014/variability", policy="Fixed, randomised")|number(".2f") }} times as much as the replicates say. For UCB it varies
{{ learners[learners.policy == "ucb"].value.min()|number(".1f") }} to {{ learners[learners.policy == "ucb"].value.max()|number(".1f") }}
times as much, and the promise holds for learners under {{ claim(varies ~ "a learner", "share")|faithful }} faithful readings.
{% endcall %}
{% set linucb = learners[learners.policy == "linucb"] %}
{% call given(linucb.value.le(1).all()) %}
For LinUCB with jitter the replicates do not understate it: the ratios run from {{ linucb.value.min()|number(".2f") }} to
{{ linucb.value.max()|number(".2f") }}. But that estimate also has a bias, which no replicate shows.
{% endcall %}

{% call given(claim("The replicates have the spread of a fixed policy's CTR") == reproduced, claim("The replicates give a confidence region for a fixed policy's mean CTR") == differs, claim("The replicates give a confidence region for a learner's mean CTR") == differs) %}
The replicates do measure something else: how a fixed policy's CTR would vary between online runs, which is what
Theorem 2 is about. But an online run has $T$ rewards of arms that the policy chose, and a log has fewer. So their
{{ config.theory.bootstrap.level|number(".0%") }} range is no confidence interval. It holds the true CTR in {{ covers("all_sizes") }} of
logs for the randomised policy and, at $T = {{ config.theory.bootstrap.interval_size }}$, in {{ covers("ucb") }} for UCB and
{{ covers("linucb_jitter") }} for LinUCB. At $T$ = {{ config.theory.bootstrap.longer.size|number(",.0f") }}, on only
{{ config.theory.bootstrap.longer.logs }} logs, it is {{ covers("ucb" ~ longer) }} and {{ covers("linucb_jitter" ~ longer) }}, and LinUCB's replicates spread
{{ value("nicol2014/theory_checks", check="spread_ratio_linucb_jitter" ~ longer)|number(".1f") }} times as much as its online runs.
{% endcall %}

#sheet(
  [Standard deviations of BRED's replicates on one simulated log, and of its estimate between logs, for infinitely many
    replicates. A ratio of 1 would keep the promise; ± is one standard error. The paper itself sets deterministic policies aside.],
  6, (left, left, right, right, right, right),
  ([policy], [set-up], [$T$], [replicates], [estimate], [ratio]),
  {% for row in ratios.itertuples() %}
  [{{ labels.get(row.policy, row.policy) }}], [{{ row.under }}], [{{ row.T|number(",.0f") }}], [{{ row.replicates_sd|number(".4f") }}],
  [{{ row.estimator_sd|number(".4f") }}], [{{ row.value|number(".2f") }} ± {{ row.se|number(".2f") }}],
  {% endfor %}
) <variability>

== A changing world

{% set shortfall = rows("nicol2014/more_data", series="linucb").set_index("environment") %}
{% set windows = rows("nicol2014/windows") %}
The paper argues two points about news that comes and goes, and runs neither; the set-ups are ours.
{% call given(claim("Where articles come and go, more data does not cure time acceleration") == reproduced) %}
More data does not cure time acceleration (its Section 3). As a log grows from {{ shortfall["T"].min()|number(",.0f") }} to
{{ shortfall["T"].max()|number(",.0f") }} events, replay's shortfall for LinUCB falls from {{ shortfall.value["static"].iloc[0]|number }} to
{{ shortfall.value["static"].iloc[-1]|number }} if the articles stay, and is still {{ shortfall.value["renewed"].iloc[-1]|number }} if they are
replaced (@more).
{% endcall %}
{% set carried = windows[windows.series == "carried"] %}
{% call given(claim("A window's length trades bias for variance") == reproduced, carried.spread.max() < 0.5 * windows.spread.max(), windows[windows.window == windows.window.min()].bias.gt(0).all()) %}
And the length of BRED's windows trades bias for variance (its Section 6.2): long ones blur the changes, and the estimate
of each short one is noisy (@windows). That noise averages out over a log. What does not, and the paper does not mention, is an upward
bias, probably because a learner fits the few events of a short window.
{% endcall %}
{% call given(claim("In a changing world, replay errs more than BRED in windows") == reproduced, claim("In a changing world, BRED needs windows") == reproduced) %}
With windows of {{ config.nicol2014.drift.window|number(",.0f") }} events, BRED's error for UCB is less than replay's and plain
BRED's, on average over several rates of change.
{% endcall %}

{% call given(rows("claims", paper="nicol2014", source="Figure 3").verdict.eq("needs data").all()) %}
The paper's Figure 3 rests on Yahoo's R6B, which we lack. @portions runs its protocol on a simulated stand-in, by which no claim is judged.
{% endcall %}

#output("nicol2014/more_data", [Replay's shortfall as the log grows.]) <more>

#output("nicol2014/windows", [The length of BRED's windows, where the articles change.]) <windows>

#output("nicol2014/fig3", [The protocol of Nicol et al.’s Figure 3 (above), and its errors beside the published ones (below).]) <portions>


#place.flush()
