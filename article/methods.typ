= The two methods

== LinPRUCB

LinUCB keeps a ridge regression for each arm $a$. With $V_a = sum x x^top$ and $z_a = sum r x$ over the steps
on which $a$ was played, it sets $Q_a = lambda I + V_a$ and $w_a = Q_a^(-1) z_a$, and plays

$ a_t = limits("arg max")_a ( w_a^top x_t + alpha sqrt(x_t^top Q_a^(-1) x_t) ). $ <select>

LinGreedy is the case $alpha = 0$. LinPRUCB also gives every arm that it did _not_ play an optimistic
pseudo-reward, and lets older ones fade by a factor $eta < 1$:

$
  p_a = min(w_a^top x_t + beta sqrt(x_t^top hat(Q)_a^(-1) x_t), 1), quad
  hat(V)_a <- eta hat(V)_a + x_t x_t^top, quad
  hat(z)_a <- eta hat(z)_a + p_a x_t.
$

It then selects by (@select) with $hat(Q)_a = lambda I + V_a + hat(V)_a$ in place of $Q_a$, and
$w_a = hat(Q)_a^(-1) (z_a + hat(z)_a)$. At $alpha = 0$ it is LinPRGreedy, which explores through its updates
alone, and scores an arm in $O(d)$ operations rather than $O(d^2)$. The paper's Algorithm 1 fades by $eta$
and its prose by $eta^2$; we follow the algorithm, and search both.

== Replay and BRED

A log holds $T$ events $(x, a, r)$ whose arms were drawn uniformly. Replay shows the learner each context
in turn, and keeps the event only if the learner picks the logged arm. About $T slash K$ events are kept, so
replay measures a learner over $T slash K$ steps and not over $T$. Nicol et al. call this time acceleration.

BRED (bootstrapped replay on expanded data) makes $B$ replicates. Each replays a fresh learner on $K T$
events drawn from the log with replacement, so that about $T$ are kept. With $A_b$ the draws that replicate
$b$ keeps, the estimate is

$ hat(g) = 1 / B sum_(b=1)^B 1 / abs(A_b) sum_(i in A_b) r_i, quad "where draw" i "shows" x_i + epsilon_i, quad epsilon_i ~ cal(N)(0, h^2 I). $

The noise, called jitter, keeps the learner from memorising events that it meets about $K$ times. On its
simulated data the paper uses the bandwidth $h = 50 slash sqrt(T)$.
