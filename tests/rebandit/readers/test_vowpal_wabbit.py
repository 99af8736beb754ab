"""The three formats, against a writer, against Vowpal Wabbit's own parser, and mutated."""

import gzip
import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rebandit as rb
from rebandit.readers.vw.parse import parse_line

ARMS = {"tea": {"hot": 1.0}, "cola": {"cold": 1.0, "sugar": 2.5}, "soup": {"hot": 1.0, "salt": 3.0}}
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
forms = st.sampled_from(["cb", "cb_adf", "DSJSON"])


@st.composite
def events(draw):
    """Each has the user's features, the arms on offer, the place played, a cost and a chance."""
    values = st.sampled_from([1.0, -2.5, 0.125, 1e-5, 300.0])
    features = st.dictionaries(st.sampled_from(["age", "é", "a=b", "constant", "7"]), values)
    found = []
    for _ in range(draw(st.integers(2, 6))):
        pool = draw(st.permutations(list(ARMS)))[: draw(st.integers(2, 3))]
        played, chance = draw(st.integers(0, len(pool) - 1)), draw(st.sampled_from([0.25, 1e-3, 1]))
        found.append((draw(features), pool, played, draw(values), chance))
    return found


def spelt(features):
    return " ".join(name + f":{value}" * (value != 1) for name, value in features.items())


def written(form, user, pool, played, cost, chance):
    labels = [f":{cost}:{chance}" * (at == played) for at in range(len(pool))]
    if form == "cb":
        actions = (
            f"{list(ARMS).index(arm) + 1}{own}" for arm, own in zip(pool, labels, strict=True)
        )
        return f"{' '.join(actions)} |user {spelt(user)}\n"
    if form == "cb_adf":
        lines = (
            f"{own and '0' + own} '{arm}|item {spelt(ARMS[arm])}\n"
            for arm, own in zip(pool, labels, strict=True)
        )
        return f"shared |user {spelt(user)}\n{''.join(lines)}\n"
    order = [played, *(at for at in range(len(pool)) if at != played)]
    record = {
        "_label_cost": cost,
        "_label_probability": chance,
        "_label_Action": played + 1,
        "_labelIndex": played,
        "a": [at + 1 for at in order],
        "c": {"user": user, "_multi": [{"_tag": arm, "item": ARMS[arm]} for arm in pool]},
        "p": [chance] + [(1 - chance) / (len(pool) - 1)] * (len(pool) - 1),
    }
    return json.dumps(record) + "\n"


def read(folder, text, **options):
    (path := folder.getbasetemp() / "log").write_bytes(text.encode())
    return rb.read_log(path, **options)


@seeded
@given(events(), forms, st.sampled_from(["\n", "\r\n"]))
def test_what_was_written_is_read(tmp_path_factory, events, form, end):
    text = "".join(written(form, *event) for event in events).rstrip("\n").replace("\n", end)
    log = read(tmp_path_factory, text)
    names = [list(ARMS)[arm - 1] if form == "cb" else arm for arm in log.arm_names]
    assert (len(log), form in log.notes[0]) == (len(events), True)
    for at, (user, pool, played, cost, chance) in enumerate(events):
        row = dict(zip(log.feature_names[1:], log.contexts[at, 1:], strict=True))
        assert {name[5:]: value for name, value in row.items() if value} == user
        assert {names[arm] for arm in log[[at]].pools.arms} == set(pool)
        found = names[log.actions[at]], log.rewards[at], log.propensities[at]
        assert found == (pool[played], -cost, chance)
    for name, row in zip(names, [] if form == "cb" else log.arm_features, strict=False):
        assert sorted(filter(None, row[1:])) == sorted(ARMS[name].values())


@settings(seeded, max_examples=400)
@given(
    events(), forms, st.integers(0, 999), st.integers(0, 4), st.text(':| \n"{[0-.e,n\0', max_size=3)
)
def test_a_mutated_file_is_read_or_refused(tmp_path_factory, events, form, at, cut, put):
    text = "".join(written(form, *event) for event in events)
    at %= len(text)
    try:
        log, refusal = read(tmp_path_factory, text[:at] + put + text[at + cut :]), None
    except rb.InputError as error:
        refusal = str(error)
    assert "log" in refusal if refusal else 0 < len(log) <= len(events) + 1


@seeded
@given(events(), forms)
def test_vowpal_wabbit_parses_the_same(tmp_path_factory, events, form):
    vowpalwabbit = pytest.importorskip("vowpalwabbit")
    options = {"cb": "--cb 3", "cb_adf": "--cb_adf", "DSJSON": "--cb_adf --dsjson"}[form]
    theirs = vowpalwabbit.Workspace(f"{options} --quiet --noconstant")
    texts = [written(form, *event) for event in events]
    log = read(tmp_path_factory, "".join(texts))
    for at, text in enumerate(texts):
        parsed = theirs.parse(text.strip("\n"))
        lines = parsed if isinstance(parsed, list) else [parsed]
        labels = [
            (cost, line)
            for line in lines
            for cost in line.get_label(vowpalwabbit.LabelType.CONTEXTUAL_BANDIT).costs
            if cost.probability > 0
        ]
        ((label, played),) = labels
        ours = -log.rewards[at], log.propensities[at]
        assert (label.cost, label.probability) == pytest.approx(ours)
        assert values_of(lines[0]) == pytest.approx(sorted(filter(None, log.contexts[at, 1:])))
        if form == "cb":
            assert label.action == log.arm_names[log.actions[at]]
        else:
            traits = log.arm_features[log.actions[at], 1:]
            assert values_of(played) == pytest.approx(sorted(filter(None, traits)))
        theirs.finish_example(parsed)


def values_of(example):
    return sorted(value for _, value in example.iter_features())


@pytest.mark.parametrize(
    "features", ["|a:2 x y:0.5 |b x", "| x x:2 z:0", "|a x |a y:-1e2", "||n  x\ty", "|a:0.5 :3 :4"]
)
def test_namespaces_scales_and_repeats_are_as_vowpal_wabbit_has_them(features):
    theirs = pytest.importorskip("vowpalwabbit").Workspace("--cb 2 --quiet --noconstant")
    sums = Counter()
    for index, value in theirs.parse(f"1:0:0.5 {features}").iter_features():
        sums[index] += value
    assert sorted(parse_line(features).features.values()) == sorted(filter(None, sums.values()))


def test_dropped_and_skipped_events_count_as_they_should(tmp_path):
    plain = json.loads(written("DSJSON", {}, ["tea", "cola"], 0, -1, 0.5))
    lines = [plain, plain | {"pdrop": 0.75, "_label_cost": 0}, plain | {"_skipLearn": True}]
    (tmp_path / "log").write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))
    log = rb.read_log(tmp_path / "log")
    assert (log.weights.tolist(), log.propensities.tolist()) == ([1, 4], [0.5, 0.5])
    assert np.average(log.rewards, weights=log.weights) == pytest.approx(1 / 5)
    assert "Skipped 1 of 3" in log.warnings[0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1:0:1.5 | a", "at most 1"),
        ("1:nan:0.5 | a", "the cost"),
        ("0:1:0.5 | a", "counting from 1"),
        ("1:0:0.5 2:0:0.5 | a", "only the action that was played"),
        ("1:0:0.5 | a:1..2", "the value of 'a'"),
        ("1:0:0.5", "no '|'"),
    ],
)
def test_a_bad_line_is_named_or_dropped(tmp_path_factory, line, cause):
    text = f"1:0:0.5 | a\n2:1:0.5 | b\n{line}\n"
    with pytest.raises(rb.InputError, match="line 3") as refusal:
        read(tmp_path_factory, text)
    assert cause in str(refusal.value)
    assert len(read(tmp_path_factory, text, drop_bad_rows=True)) == 2
