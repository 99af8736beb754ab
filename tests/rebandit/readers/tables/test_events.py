"""Which events a table holds, and their arms and propensities: borne out by its rows, or asked."""

import numpy as np
import pandas as pd
import pytest

import rebandit as rb
from rebandit.logs.contexts import SparseContexts
from rebandit.readers.tables import features


def events(**columns):
    rng, n = np.random.default_rng(0), 600
    drawn = {"arm": rng.choice(["news", "sport"], n), "click": 1 * (rng.random(n) < 0.3)}
    return pd.DataFrame(drawn | {"device": rng.choice(["pc", "phone", "tv"], n)} | columns)


def cells(log):
    return sorted(zip(log.actions, log.rewards, map(tuple, np.asarray(log.contexts)), strict=True))


def totals(frame):
    return frame.groupby(["arm", "device"]).click.agg(clicks="sum", n="size").reset_index()


@pytest.mark.parametrize(
    "grouped",
    [
        lambda frame: frame.value_counts().reset_index(),
        lambda frame: (
            frame.value_counts().reset_index(name="Freq").rename(columns={"click": "clicks"})
        ),
        totals,
        lambda frame: totals(frame).rename(columns={"n": "impressions"}),
    ],
)
def test_a_grouped_table_gives_its_events_with_no_option(grouped):
    assert cells(rb.read_log(grouped(events()))) == cells(rb.read_log(events()))


def test_a_click_rate_beside_impressions_gives_the_clicks():
    frame = totals(events()).eval("ctr = clicks / n").rename(columns={"n": "impressions"})
    log = rb.read_log(frame.drop(columns="clicks"), reward="ctr")
    assert cells(log) == cells(rb.read_log(events()))


@pytest.mark.parametrize("name", ["impressions", "n", "count"])
@pytest.mark.parametrize("other", [{}, {"x": np.arange(600) / 7}, {"click": np.arange(600) % 5}])
def test_a_feature_named_like_a_count_is_asked_about(name, other):
    frame = events(**{name: 5 + np.arange(600) % 31}, **other).rename(columns={"click": "reward"})
    with pytest.raises(rb.InputError, match=rf"column '{name}'.*--count.*--features"):
        rb.read_log(frame)
    assert len(rb.read_log(frame, features=[name])) == 600


@pytest.mark.parametrize("name", ["views", "f0_"])
def test_a_count_under_any_name_is_asked_about(name):
    for frame in (totals(events()), events().value_counts().reset_index(name="n")):
        with pytest.raises(rb.InputError, match=f"column '{name}': this may count"):
            rb.read_log(frame.rename(columns={"n": name}))
    assert len(rb.read_log(events(**{name: np.arange(600) % 97}))) == 600


def test_a_count_may_have_thousands_points_and_its_rate_is_no_feature(table_file):
    path = table_file("arm;impressions;clicks;ctr\na;1.250;50;0,04\nb;4.000;100;0,025\n")
    with pytest.warns(rb.LogWarning, match="'ctr' looks like a second reward"):
        log = rb.read_log(path, decimal=",")
    assert (len(log), log.rewards.sum(), log.n_features) == (5250, 150, 1)


@pytest.mark.parametrize("label", ["Total", "All", None])
def test_subtotals_over_a_feature_are_totals(label):
    rows = totals(events())
    subtotals = rows.groupby("arm", as_index=False)[["clicks", "n"]].sum().assign(device=label)
    with pytest.warns(rb.LogWarning, match="Dropped 2 of 8"):
        log = rb.read_log(pd.concat([rows, subtotals]), drop_bad_rows=True)
    assert cells(log) == cells(rb.read_log(events()))


def test_an_arm_with_half_of_the_traffic_is_no_total(table_file):
    path = table_file("arm,impressions,clicks\ncontrol,2000,4\naverage,1000,1\nc,1000,3\n")
    assert rb.read_log(path).n_arms == 3
    assert rb.read_log(table_file("arm,click\nTotal,1\nb,0\n"), labels="exact").n_arms == 2


def test_a_reward_that_may_be_a_total_is_refused():
    frame = totals(events()).rename(columns={"clicks": "reward"})
    with pytest.raises(rb.InputError, match="each event's reward or the row's total"):
        rb.read_log(frame, count="n")


def test_counted_events_are_shuffled_within_their_day():
    frame = events(date=np.repeat(["2024-01-02", "2024-01-01"], 300))
    log = rb.read_log(frame.value_counts().reset_index())
    assert (np.diff(log.times) >= 0).all()
    assert np.count_nonzero(np.diff(log.actions)) > 250


@pytest.mark.parametrize("spelling", ["Sport", "SPORT", "sport.", "ｓｐｏｒｔ", "s\u00a0port"])
def test_spellings_of_a_label_are_one_arm_category_and_word(spelling):
    clean = events().assign(pool="news|sport", liked=lambda f: f.arm[::-1].to_numpy())
    clean["tags"] = [[each] for each in clean.liked]
    odd = clean.copy()
    odd.loc[:99] = (
        clean[:100]
        .astype(object)
        .map(lambda c: c.replace("sport", spelling) if isinstance(c, str) else c)
    )
    odd["tags"] = [[each] for each in odd.liked]
    items = pd.DataFrame({"arm": [spelling, "news"], "size": [2, 1]})
    log, right = rb.read_log(odd, items=items), rb.read_log(clean)
    assert (log.arm_names, log.feature_names) == (right.arm_names, right.feature_names)
    assert (cells(log), log.arm_features[:, 1].tolist()) == (cells(right), [1, 2])


@pytest.mark.parametrize("pair", [("aB3x", "Ab3x"), ("a", "A"), ("1 23", "12 3"), ("aBcD", "AbCd")])
def test_labels_that_may_be_two_identifiers_are_asked_about(pair):
    frame = events(arm=[*pair, "other"] * 200)
    with pytest.raises(rb.InputError, match=r"one label or two identifiers.*--labels"):
        rb.read_log(frame)
    assert [rb.read_log(frame, labels=way).n_arms for way in ("exact", "loose")] == [3, 2]


@pytest.mark.parametrize("place", [0, 300, 600])
@pytest.mark.parametrize(("name", "summary"), [("Gesamt", "sum"), ("Razem", "sum"), ("Ø", "mean")])
def test_a_row_of_totals_is_told_anywhere_and_in_any_language(place, name, summary):
    frame = events()
    row = pd.DataFrame({"arm": [name], "click": frame.click.agg(summary)})
    whole = pd.concat([frame[:place], row, frame[place:]], ignore_index=True)
    with pytest.raises(
        rb.InputError, match=f"position {place}, column 'arm': this is a row of tot"
    ):
        rb.read_log(whole)
    with pytest.warns(rb.LogWarning, match="Dropped 1 of 601"):
        assert cells(rb.read_log(whole, drop_bad_rows=True)) == cells(rb.read_log(frame))


def test_subtotals_and_rolled_up_rows_are_totals(table_file):
    rolled = "day,arm,clicks,impressions\n1,a,3,100\n1,b,5,50\n1,Alle,8,150\n2,a,3,9\n2,Alle,3,9\n"
    sub = "arm,click\na,1\na,1\na Total,2\nb,1\nb,0\nb Total,1\nGrand Total,3\n"
    for text in (rolled, sub):
        with pytest.warns(rb.LogWarning, match="Dropped"):
            assert rb.read_log(table_file(text), drop_bad_rows=True).arm_names == ("a", "b")


def test_a_rare_arm_may_earn_two_clicks():
    double = pd.DataFrame({"arm": ["rare"], "click": 2, "device": "pc"})
    assert len(rb.read_log(pd.concat([events(), double]))) == 601


def test_an_arm_may_be_called_total():
    assert rb.read_log(events(arm=["Shell", "Total"] * 300)).arm_names == ("Shell", "Total")


def test_an_event_that_was_logged_twice_is_refused():
    frame = events(EventId=[f"e{n}" for n in range(600)])
    twice = pd.concat([frame, frame[frame.click > 0]], ignore_index=True)
    with pytest.raises(rb.InputError, match=r"position 600, column 'EventId'.*logged before"):
        rb.read_log(twice)
    with pytest.warns(rb.LogWarning, match="Dropped"):
        assert cells(rb.read_log(twice, drop_bad_rows=True)) == cells(rb.read_log(frame))
    with pytest.raises(rb.InputError, match="with another reward"):
        rb.read_log(pd.concat([frame, frame[:9].assign(click=2)]), drop_bad_rows=True)


def test_a_plain_id_shows_a_repeat_together_with_its_time():
    frame = events(id=np.arange(600) // 2, arm=np.arange(600) // 2 % 2, ts=np.arange(600))
    assert len(rb.read_log(frame)) == 600
    with pytest.raises(rb.InputError, match="logged before"):
        rb.read_log(pd.concat([frame] * 5))


def test_categories_that_may_be_two_codes_stay_apart():
    assert rb.read_log(events(device=["m", "M"] * 300)).n_features == 3


def test_rows_may_share_a_concert():
    assert len(rb.read_log(events(event_id=np.arange(600) % 7))) == 600


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("spread", [(0.2, 0.8), (0.3, 0.3), (0.05, 0.3)])
@pytest.mark.parametrize("holds", ["shown", "treatment", "control"])
def test_a_propensity_may_be_one_arms_in_every_row(seed, spread, holds):
    rng = np.random.default_rng(seed)
    treatment = rng.uniform(*spread, 600)
    arm = 1 * (rng.random(600) < treatment)
    shown = np.where(arm, treatment, 1 - treatment)
    given = {"shown": shown, "treatment": treatment, "control": 1 - treatment}[holds]
    log = rb.read_log(events(arm=arm, propensity=given))
    np.testing.assert_allclose(log.propensities, shown)


def test_one_probability_that_either_arm_could_have_is_asked_about():
    with pytest.raises(rb.InputError, match="in every row"):
        rb.read_log(events(arm=[0, 1] * 300, propensity=0.49))


def test_a_trial_too_short_to_show_whose_probability_it_gives_is_asked_about():
    frame = pd.DataFrame({"treatment": [1, 0, 1, 0], "outcome": 1, "pscore": [0.7, 0.3, 0.6, 0.4]})
    with pytest.raises(rb.InputError, match=r"arm 1 in every row.*--propensity"):
        rb.read_log(frame)
    assert rb.read_log(frame, propensity="pscore").propensities.tolist() == frame.pscore.tolist()


@pytest.mark.parametrize("dense_bytes", [0, 2**28])
def test_lists_of_words_are_coded_alike_dense_or_sparse(monkeypatch, dense_bytes):
    monkeypatch.setattr(features, "DENSE_UP_TO_BYTES", dense_bytes)
    rng = np.random.default_rng(1)
    tags = [[f"t{n:02}" for n in rng.integers(40, size=rng.integers(4))] for _ in range(600)]
    frame = events(tags=tags, x=rng.random(600), time=rng.permutation(600)).drop(columns="device")
    log, frame = rb.read_log(frame, sort_by_time=True), frame.sort_values("time")
    right = [
        [1, *(f"t{n:02}" in own for n in range(40)), x] for own, x in frame[["tags", "x"]].values
    ]
    assert np.asarray(log.contexts).tolist() == right
    assert isinstance(log.contexts, SparseContexts) == (dense_bytes == 0)
