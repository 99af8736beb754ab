{%- set regret = config.theory.regret -%}
{%- set faults = rows("chou2014/theory_faults") -%}
{%- set bound = rows("chou2014/theory_growth", series="theorem3") -%}
{%- macro check(paper, name, form=".2f") -%}
{{ value(paper ~ "2014/theory_checks", check=name)|number(form) }}
{%- endmacro -%}
= Checks of the theory

A simulation proves no theorem, and we did not check the proofs. It can show whether an inequality is broken on real
runs, and how much room it leaves. Neither paper simulates its theorems, so these set-ups are ours.

*The regret of SupLinPRUCB.* Chou et al.’s guarantee is for this staged variant, and not for LinPRUCB itself. Stage $s$ of
$S = ln T$ has a model of its own, learnt from its own rounds; $Psi_a^s$ are those that played arm $a$. Their rewards are independent
(Lemma 1), which we check by flipping them: the stage must keep its rounds. Let $hat(c)_a$ be the uncertainty term, $delta$ the chance of failure,
$alpha = O(sqrt(ln(T K slash delta)))$, $beta = O(alpha)$ and $rho = (2 + beta) slash sqrt(1 - eta)$. The proof of Theorem 3 @long has these steps, of
which all but the second hold with high probability:

$
  "Lemma 2:" & quad abs(x^top w_a - x^top u_a) <= (1 + alpha + rho) hat(c)_a, \
  "Lemma 4:" & quad 2^(-s) abs(Psi_a^s) <= 5 (1 + alpha + rho) sqrt(d abs(Psi_a^s) ln abs(Psi_a^s)), \
  "bound (9):" & quad "expected regret" <= 2 sqrt(T) + sum_(s, a) 2^(3 - s) abs(Psi_a^s), \
  "and so" & quad "expected regret" <= 2 sqrt(T) + 40 (1 + alpha + rho) sqrt(d S K T ln T).
$ <steps>

Bound (9) rests on the best arm's surviving each stage, and on a round of stage $s$ losing at most $2^(3 - s)$. The last line gives
Theorem 3’s order, $sqrt(d K T ln^3 (K T slash delta))$. The proof needs rewards in $[0, 1]$, which the paper's simulations lack, and
the algorithm passes through its stages slowly. We therefore use Bernoulli rewards, few arms and features,
and up to {{ regret.horizons|max|number(",.0f") }} steps.
{% call given(steps_hold) %}
No run breaks a step. The left side reaches at most {{ check("chou", "lemma2_error") }} of the right in Lemma 2,
{{ check("chou", "lemma4") }} in Lemma 4 and {{ check("chou", "bound9") }} in bound (9).
{% endcall %}

A check counts only if a broken algorithm fails it, so we plant faults (@faults).
{% call given(rows("chou2014/theory_faults", player="no_forgetting", check="lemma2").fails.any()) %}
A player that does not forget leaves the width of Lemma 2, in keeping with the role that the proof gives to forgetting.
{% endcall %}
{% call given(claim("SupLinPRUCB's regret stays within bound (9)") == reproduced, not rows("chou2014/theory_faults", check="theorem3").fails.any()) %}
Bound (9) can tell SupLinPRUCB from a random player where the arms lie far apart.
The last line of (@steps) tells no one apart. It is
{{ bound.slack.min()|number(".0f") }} to {{ bound.slack.max()|number(".0f") }} times the regret at our longest
horizon, and falls below the trivial bound $T$ only after
{{ (bound.below_T_from.min() / 1e6)|number(",.0f") }} million steps or more.
{% endcall %}
We give it no verdict.

#sheet(
  [Which step of the proof each simulated player fails, in {{ config.theory.faults.horizon|number(",.0f") }} steps.],
  2, left, ([player], [fails a check of]),
  {% for player, own in faults.groupby("player", sort=false) %}
  [{{ players[player] }}], [{{ own[own.fails].source.unique()|join(", ") or "none" }}],
  {% endfor %}
) <faults>

*The convergence of BRED.* Nicol et al.’s Theorem 2 concerns a fixed policy, and a summary $xi$ of the distribution of its online CTR, such as
the standard deviation. It needs $xi$ to have an expansion in powers of $1 slash sqrt(T)$, which by Remark 1 leaves out deterministic policies.
It says that BRED has no bias and that, with high probability for $B$ and $T$ large enough, the replicates give
$abs(hat(xi) - xi) = O(1 slash T)$. The error of the estimate itself is $O(1 slash sqrt(T))$.
{% call given(claim("For a fixed randomised policy, BRED's mean converges as 1/√T and its spread as 1/T") == reproduced, claim("For a fixed randomised policy, BRED is unbiased once B and T are large enough") == reproduced) %}
With infinitely many replicates, computed in closed form on simulated logs, we find no bias on the longest logs, and fit the powers
{{ check("nicol", "spread_rate_limit") }} and {{ check("nicol", "mean_rate_limit") }} of $T$.
{% endcall %}
With $B = {{ config.theory.bootstrap.replicates }}$ the first power is {{ check("nicol", "spread_rate") }},
since Monte Carlo error then dominates. For a policy that is still learning the paper claims no proof (its Remark 2).
