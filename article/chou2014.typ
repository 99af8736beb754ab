{%- set curves = rows("claims", paper="chou2014", source="Figure 3", kind="curve") -%}
{%- set cells = rows("claims", source="Table 3", kind="cell") -%}
{%- set greedy = cells.claim.str.startswith("LinGreedy") -%}
{%- set stated = rows("chou2014/table3", series="linucb") -%}
{%- set ends = rows("chou2014/fig3", series="linucb", fraction=1) -%}
{%- set ratios = stated.set_index(["d", "K"]).published / ends.set_index(["d", "K"]).published -%}
{%- set chosen = config.chou2014.chosen -%}
{%- set finalists = rows("search/readings", target="table", stage="confirm") -%}
{%- set drawn = rows("search/readings", target="figures", stage="confirm") -%}
{%- set held_out = curves.claim.str.contains("d=10, K=30|d=30, K=10") -%}
{%- set rival = finalists[finalists.law == "positive"].head(1) -%}
{%- macro lead(start, d, K, column="value", fraction=0.1) -%}
{{ value("chou2014/early_lead", column, under="figures", start=start, d=d, K=K, fraction=fraction)|number }}
{%- endmacro -%}
{%- macro end(series, d, K, column) -%}
{{ value("chou2014/fig3", column, series=series, d=d, K=K, fraction=1)|number }}
{%- endmacro -%}
= Chou et al.: pseudo-rewards

The paper's simulations give each arm a random unit vector $u_a$, draw contexts uniformly from the unit
ball, and pay $u_a^top x$ plus noise within $plus.minus 0.05$, for $T = 1000$ steps. It does not give
$lambda$, which is 1 in its proof. We tune on the paper's grids, over {{ config.chou2014.runs }} runs, and test
every comparison on {{ config.chou2014.fresh_runs }} other seeds.

== The claims, as stated

{% call given(claim("Full information beats bandit feedback by a big gap", "as_stated") == "holds") %}
The motive is sound: a LinUCB that sees every arm's reward earns more than one that sees only its own.
{% endcall %}
{% call given(claim("LinPRUCB's uncertainty terms are generally smaller than LinUCB's", "as_stated") == "holds") %}
Pseudo-rewards do shrink the uncertainty term of (@select), as @figure2 shows.
{% endcall %}
{% call given(claim(level, "as_stated") == "holds", claim(forgetting, "as_stated") == "holds", claim("LinPRUCB(α, β, 1) often ends worse even than LinGreedy", "as_stated") == "holds") %}
LinPRUCB ends level with LinUCB, and without forgetting it falls behind even LinGreedy (@stated3).
{% endcall %}
{% call given(claim("LinPRGreedy selects much faster than LinUCB and LinPRUCB at d=136") == reproduced) %}
With many features, our LinPRGreedy selects much faster than either.
{% endcall %}

{% set crucial = "Over-estimation is crucial: with forgetting alone, LinPRUCB does worse" %}
{% call given(claim(crucial, "as_stated") == "fails") %}
The paper calls over-estimation ($beta > 0$) essential. As stated it is not needed once there is forgetting,
and it gains more than our tolerance under {{ claim(crucial, "share")|faithful }} faithful readings. Both of the paper's ablations drop the
forgetting, so they cannot show that it is.
{% endcall %}
{% call given(claim("LinPRGreedy's reward is close to LinUCB's at K=10") == altered) %}
LinPRGreedy comes close to LinUCB at $K = 10$ only on other data than the stated.
{% endcall %}
The abstract credits it with faster updates, but it shares LinPRUCB's update. The paper's own tables put the two
within a few per cent, far behind LinUCB, and the gain in selection.

#output("chou2014/fig2", [Figure 2 of Chou et al., as stated.]) <figure2>

#output("chou2014/fig3_as_stated", [Figure 3 of Chou et al., as stated (left) and as published (right).]) <stated3>

== The early lead

The paper's practical case for LinPRUCB is that it "often gathers more rewards than LinUCB" early on, for each
$(K, d)$. We ask that it be significantly ahead after a tenth of the run in half of the panels, and behind in none.
{% call given(claim(early) == altered) %}
That early lead holds under {{ claim(early, "share")|faithful }} faithful readings.
{% endcall %}

{% set second = rows("chou2014/early_lead", under="figures", K=30, fraction=0.1) %}
{% call given(second[second.start == "linucb"].value.gt(0.6 * second[second.start == "linucb"].published).all(), second[second.start != "linucb"].value.abs().lt(0.01).all(), start_explains) %}
The published curves point to another cause. At $(d, K) = (10, 30)$ their LinUCB still earns
{{ value("chou2014/fig3", "published", series="linucb", d=10, K=30, fraction=0.1)|number }} at the second point,
where LinGreedy earns {{ value("chou2014/fig3", "published", series="lingreedy", d=10, K=30, fraction=0.1)|number }}.
A LinUCB that first plays each arm once also earns about nothing there; the paper's rule (2) has no such start. With it
for LinUCB alone, on the data chosen below, LinPRUCB leads there by {{ lead("linucb", 10, 30) }}, against the published
{{ lead("linucb", 10, 30, "published") }}. In the other panel with 30 arms it leads by {{ lead("linucb", 30, 30) }}, against
{{ lead("linucb", 30, 30, "published") }} (@lead). If neither starts so, the first lead is {{ lead("none", 10, 30) }}, and if
both do, {{ lead("all", 10, 30) }}.
{% endcall %}
{% set plain = drawn[drawn.start == "none"].head(1) %}
{% call given(start_explains, plain|length) %}
We added starts to the search after seeing that panel. The search picked this one on the panels $(10, 10)$ and $(30, 30)$, by a slim
margin: the mean gap to their curves is {{ drawn[drawn.chosen].choosing_gap.max()|number(".1%") }} with it and
{{ plain.choosing_gap.max()|number(".1%") }} without, and {{ drawn[drawn.chosen].held_out_gap.max()|number(".1%") }} and
{{ plain.held_out_gap.max()|number(".1%") }} on the curves held out. That the authors' LinUCB started so is our inference: we have not seen their code. If it did, the published lead
is mostly a handicap of the baseline, and no evidence for pseudo-rewards.
{% endcall %}

{% set later = rows("chou2014/early_lead", under="figures", start="linucb", d=10, K=30, fraction=0.25) %}
{% set wide = rows("chou2014/early_lead", under="figures", start="linucb", d=30, K=10, fraction=0.15) %}
{% call given(later.published.gt(later.value + later.published_bar).any(), wide.published.gt(wide.value + wide.published_bar).any()) %}
The start does not explain all of it. The published lead fades more slowly: at a quarter of the run it is
{{ lead("linucb", 10, 30, "published", 0.25) }} where ours is {{ lead("linucb", 10, 30, fraction=0.25) }}. And at $(30, 10)$ it reaches
{{ lead("linucb", 30, 10, "published", 0.15) }} where ours is {{ lead("linucb", 30, 10, fraction=0.15) }}.
{% endcall %}

#output("chou2014/early_lead", [LinPRUCB's lead over LinUCB in the first half of Figure 3, by who plays each arm once first.]) <lead>

== Which set-up lies behind the numbers

{% call given(claim(same_data) == differs) %}
Figure 3 and Table 3 are said to come from data generated in the same way, but the table's LinUCB earns
{{ ratios.min()|number(".1f") }} to {{ ratios.max()|number(".1f") }} times as much as the figure's.
{% endcall %}
{% call given(curves.as_stated.eq("fails").all(), cells.as_stated.eq("fails").all(), stated[stated.d == 10].published.gt(stated[stated.d == 10].oracle).all()) %}
The stated set-up gives none of the {{ curves|length }} curves and none of the {{ cells|length }} cells. At $d = 10$ the table's
LinUCB earns more than an oracle does on the stated data. What follows is therefore inference from fits.
{% endcall %}

{% call given(curves.as_chosen.eq("holds").mean() > 0.5, chosen.figures.get("law") == "uniform_length", chosen.figures.get("greedy_ridge")) %}
*The figures.* One reading gives {{ curves.as_chosen.eq("holds").sum() }} of the {{ curves|length }} curves of Figure 3, and
{{ curves[held_out].as_chosen.eq("holds").sum() }} of the {{ held_out.sum() }} that were held out (@figure3). It has contexts whose length is uniform on $[0, 1]$, an easy slip for sampling the ball;
{{ (config.chou2014.steps * chosen.figures.get("steps_factor", 1))|number(".0f") }} steps; a first point at step 1; the start above;
and $lambda = {{ chosen.figures.get("ridge") }}$. That $lambda$ gives the high ending at $(10, 10)$, where our LinUCB
reaches {{ end("linucb", 10, 10, "fresh_value") }} and the published one {{ end("linucb", 10, 10, "published") }}. But it would lift
LinGreedy too, which matches only if it keeps $lambda = {{ chosen.figures.get("greedy_ridge")|number("g") }}$. Nothing in the
paper suggests two values, so this is the least plausible part of the fit. Over all the held-out curves, with those of Figures 1 and 2,
another finalist does {% if drawn.held_out_gap.min() < drawn[drawn.chosen].held_out_gap.max() %}better{% else %}no better{% endif %}, with a gap of {{ drawn[drawn.chosen.eq(false)].held_out_gap.min()|number(".1%") }}.
{% endcall %}
{% call given(curves[curves.verdict == differs].claim.tolist() == ["LinPRUCB(α, β, 1) at d=10, K=30", "LinPRUCB at d=30, K=10"]) %}
Two curves stay unexplained. At $(30, 10)$ LinPRUCB ends at {{ end("linprucb", 30, 10, "published") }} and ours at
{{ end("linprucb", 30, 10, "fresh_value") }}. At $(10, 30)$ the published LinPRUCB$(alpha, beta, 1)$ ends below
LinPRUCB$(alpha, 0, 1)$, although its grid contains that policy.
{% endcall %}

{% set noisy = rows("chou2014/fig1", fraction=1).set_index("series") %}
{% call given(claim("Reward of LinUCB, full but noisy") == differs, noisy.fresh_value["full_information_loud"] < noisy.published["full_information_noisy"] < 0.9 * noisy.fresh_value["full_information_noisy"]) %}
In Figure 1 the stated noise costs full information almost nothing. The published gap is nearer to that of noise
within $plus.minus {{ config.audit.loud_noise }}$ (@figure1).
{% endcall %}
{% call given(rows("claims", paper="chou2014", source="Figure 2", kind="curve").verdict.eq(differs).all(), "does not count" in claim("Uncertainty term of LinUCB", "ours")|string) %}
Neither curve of Figure 2’s single run is explained. LinUCB's matches at an $alpha$ picked for it alone, which we do not count.
{% endcall %}

{% call given(cells[greedy.eq(false)].as_chosen.eq("holds").all(), cells[greedy].as_chosen.eq("fails").all(), cells[greedy].reading.str.contains("lengths from U").all(), chosen.table.get("law") == "sphere", rival|length) %}
*The table.* Contexts on the unit sphere, run for
{{ (config.chou2014.steps * chosen.table.get("steps_factor", 1))|number(",.0f") }} steps, give all {{ greedy.eq(false).sum() }} cells outside
the column of LinGreedy (@table3). Their mean gap is {{ finalists[finalists.chosen].choosing_gap.max()|number(".1%") }} where
they were chosen and {{ finalists[finalists.chosen].held_out_gap.max()|number(".1%") }} where held out. The best rival, contexts without
negative entries, has {{ rival.choosing_gap.max()|number(".1%") }} and {{ rival.held_out_gap.max()|number(".1%") }}. LinGreedy's column is far from the sphere's,
and matches the reading chosen for Figure 3. The table seems to mix two data sets, which would inflate LinGreedy's deficit.
{% endcall %}

{% set shown = ["linprucb", "linucb", "linprgreedy", "lingreedy"] %}
{% set rivals = rows("search/confirmed", paper="chou2014", kind="cell", number=rival.number.tolist()) %}
#sheet(
  [Table 3 of Chou et al.: mean reward on simulated data, over fresh seeds. Standard errors are at most
    {{ rows("chou2014/table3", series=shown).fresh_se.max()|number }} as stated,
    {{ rows("chou2014/table3_as_chosen", series=shown).fresh_se.max()|number }} as chosen and
    {{ rivals.ours.str.split().str[2].str.rstrip(";").astype("float").max()|number }} for the rival, which was not run for LinGreedy. The chosen
    reading is {{ rows("chou2014/table3_as_chosen").reading.iloc[0]|text }}. The rival is {{ rival.reading|join|text }}.],
  7, (left, left, right, right, right, right, right),
  ([$d$, $K$], [], {% for series in shown %}[{{ labels[series] }}], {% endfor %}[oracle]),
  {% for d, K in config.chou2014.panels %}
  {% for name, table, column in [("published", "table3", "published"), ("as stated", "table3", "fresh_value"), ("as chosen", "table3_as_chosen", "fresh_value")] %}
  [{% if loop.first %}{{ d }}, {{ K }}{% endif %}], [{{ name }}],
  {% for series in shown %}[{{ value("chou2014/" ~ table, column, d=d, K=K, series=series)|number }}], {% endfor %}
  [{% if not loop.first %}{{ value("chou2014/" ~ table, "oracle", d=d, K=K, series="linucb")|number }}{% endif %}],
  {% endfor %}
  [], [rival], {% for series in shown %}[{{ rivals[rivals.claim == labels[series] ~ " at d=" ~ d ~ ", K=" ~ K].ours.str.split().str[0]|join }}], {% endfor %}[],
  {% if not loop.last %}rule,{% endif %}
  {% endfor %}
) <table3>

#output("chou2014/fig1", [Figure 1 of Chou et al. under the chosen reading, with $d$ and $K$ fitted too.]) <figure1>

#output("chou2014/fig3", [Figure 3 of Chou et al. under the chosen reading, which goes against the text (left),
  and as published (right).]) <figure3>

