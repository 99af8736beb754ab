= How a claim is judged

The policies and evaluators are compiled with numba. Each is tested, decision by decision, against a slow
version that solves the papers' formulas from scratch. Published curves are read from the vector
coordinates of the papers' figures.

A _reading_ is one way to fill in or change a paper's set-up, and is _faithful_ if it keeps to the text. The
_stated_ reading fixes each open point by a rule that looks at no result: the paper's own notation, then the
algorithm that it prints or cites, and failing those the value 1 or the first case that it lists. We then
search {{ chou_readings|number(",.0f") }} readings of Chou et al., which vary the contexts, $T$, $lambda$, the
noise, the fading, the tuning, how learners start and the place of the first plotted point. For Nicol et al. we
search {{ nicol_readings|number(",.0f") }}, which vary the simulated users, UCB's bonus, and whether there is
a constant feature. Parameters are tuned afresh under each. One reading is _chosen_ on a part of the published
curves, and judged with fresh seeds on the rest. We had seen all the curves when we drew up that space, so the
held-out part guards against the search and not against us.

A claim is *reproduced* if it holds under a faithful reading, and *only if altered* if it needs one that is
not. It *differs* if no reading gives it, and *needs data* if it rests on Yahoo's logs or on the authors' code.
Comparisons are paired tests at the {{ config.audit.rules.level|number(".0%") }} level. A number or a curve
matches if it comes within {{ config.audit.rules.tolerance|number(".0%") }} of the published one, beyond the
noise of both; a reward above an oracle's never does. A curve counts as explained only under the stated
reading or one chosen for a whole figure or table. One faithful reading among many is weak evidence, so
@verdicts also says how a claim does as stated, and under how many faithful readings it holds.

{% set main = rows("claims", kind="main") %}
#sheet(
  [The main claims, but for those about speed. They are judged on simulations, except those that need data
    and the comparison of Table 3 with Figure 3, which is of published numbers. `claims.csv` has all
    {{ rows("claims")|length }} claims, curves and table cells, with their evidence.],
  (1fr, auto, auto, auto), (left, left, left, right),
  ([claim], [verdict], [as stated], [faithful readings]),
  {% for paper, name in [("chou2014", "Chou et al."), ("nicol2014", "Nicol et al.")] %}
  table.cell(colspan: 4, emph[{{ name }}]),
  {% for row in main.itertuples() if row.paper == paper and "times" not in row.evidence %}
  [{{ row.claim|text }}], [{{ row.verdict }}], [{{ row.as_stated|text }}], [{{ row.share|faithful }}],
  {% endfor %}
  {% if loop.first %}rule,{% endif %}
  {% endfor %}
) <verdicts>
