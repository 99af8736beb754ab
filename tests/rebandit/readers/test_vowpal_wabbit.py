"""The formats, against a writer, against Vowpal Wabbit's own parser, and mutated."""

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
    assert (len(log), form.removeprefix("DS") in log.notes[0]) == (len(events), True)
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
        ("1:nan:0.5 | a", "'cost'"),
        ("1:0:0.5 2:0:0.5 | a", "only the action that was played"),
        ("1:0:0.5 | a:1..2", "'a' must be"),
        ("1:0:0.5", "no '|'"),
    ],
)
def test_a_bad_line_is_named_or_dropped(tmp_path_factory, line, cause):
    text = f"1:0:0.5 | a\n2:1:0.5 | b\n{line}\n"
    with pytest.raises(rb.InputError, match="line 3") as refusal:
        read(tmp_path_factory, text)
    assert cause in str(refusal.value)
    assert len(read(tmp_path_factory, text, drop_bad_rows=True)) == 2


def test_the_wheel_and_the_reader_keep_a_no_break_space_in_a_name(tmp_path_factory):
    theirs = pytest.importorskip("vowpalwabbit").Workspace("--cb 2 --quiet --noconstant")
    line = "1:0:0.5 | New\u00a0York band:$$ age:<18"
    log = read(tmp_path_factory, f"{line}\n2:1:0.5 |\n")
    assert log.feature_names[1:] == ("New\u00a0York", "band=$$", "age=<18")
    assert values_of(theirs.parse(line)) == log.contexts[0, 1:].tolist()


def json_lines(make):
    return "".join(json.dumps(make(at, [{"x": 1}, {"y": 1}])) + "\n" for at in (0, 1))


def plain_json(at, arms):
    label = {"_label_Action": 0, "_label_Cost": -at, "_label_Probability": 0.5}
    return {"u": 1, "_labelIndex": at, **label, "_multi": arms}


def labelled_arm(at, arms):
    arms[at]["_label"] = f"0:{-at}:0.5"
    return {"u": 1, "_multi": arms}


def dsjson(at, arms, **more):
    label = {"_label_cost": -at, "_label_probability": 0.5, "_labelIndex": at}
    return {**label, "a": [1, 2], "c": {"u": 1, "_multi": arms}, "p": [0.5, 0.5]} | more


@pytest.mark.parametrize(
    "text",
    [
        "shared 'e1| u\n0:0:0.5 | x\n| y\n\nshared seed=2| u\n| x\n0:-1:0.5 | y\n",
        "shared | u\nx:0:0.5 | x\ny | y\n\nshared | u\n0:0:0 | x\ny:-1:0.5 | y\n",
        "# two events\nx:0:0.5 | u\ny:-1:0.5 | u\n",
        "1:0:0.5 2:0:0 | u\n2:-1:0.5 | u\n",
        json_lines(plain_json),
        json_lines(labelled_arm),
        json_lines(lambda at, _: {"u": 1, "_label": f"{at + 1}:{-at}:0.5"}),
        json_lines(
            lambda at, _: {"u": 1, "_label": {"Action": at + 1, "Cost": -at, "Probability": 0.5}}
        ),
        json_lines(lambda *own: dsjson(*own, EventId="00000000-0000-0000-0000-000000000000")),
        json_lines(dsjson).replace("_label_cost", "_label_Cost"),
        json_lines(dsjson).replace("\n", '\n[{"Offset": 7}]\n'),
    ],
    ids=range(11),
)
def test_other_spellings_of_two_events(tmp_path_factory, text):
    log = read(tmp_path_factory, text)
    assert (log.actions.tolist(), log.rewards.tolist(), log.warnings) == ([0, 1], [0, 1], ())
    assert (log.propensities.tolist(), log.feature_names) == ([0.5, 0.5], ("constant", "u"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2:0:0.5 | u\n2 2:1:0.5 | u\n", "--eval"),
        ("1:0:0.5 | u\n0:1:0.5 | u\n", "counting from 1"),
        ("ccb shared | u\nccb action | x\nccb slot 0:-1:0.5 | s\n", r"\(ccb\)"),
        ("slates shared 1 | u\nslates action 0 | x\nslates slot 0:0.5 | s\n", "slates"),
        ('{"c": {"_multi": [{"a": 1}]}, "_outcomes": [{"_label_cost": 0}]}\n', "slates"),
        ("ca 1.5:0.2:0.1 | u\n", "continuous actions"),
        ('{"_label_ca": {"cost": 1}, "c": {"u": 1}}\n', "continuous actions"),
        (json_lines(lambda *own: dsjson(*own, EventId="e")), "line 2: the EventId 'e' came before"),
        (json_lines(lambda at, arms: dsjson(at, arms, Timestamp=at or None)), "1 has no Timestamp"),
    ],
    ids=range(9),
)
def test_what_dropping_events_would_not_mend_is_refused_by_name(tmp_path_factory, text, cause):
    with pytest.raises(rb.InputError, match=cause):
        read(tmp_path_factory, text, drop_bad_rows=True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"_label_cost": None}, "has no cost"),
        ({"_label_cost": None, "_label_probability": None}, "has no cost"),
        ({"Timestamp": "3/1/24"}, "Timestamp '3/1/24'"),
    ],
)
def test_a_decision_without_its_cost_or_time_is_not_passed_over(tmp_path_factory, change, cause):
    text = json_lines(lambda at, arms: dsjson(at, arms, **(change if at else {})))
    with pytest.raises(rb.InputError, match=f"line 2: .*{cause}"):
        read(tmp_path_factory, text)


def test_a_folder_counts_an_event_once_and_refuses_a_copy(tmp_path):
    lines = json_lines(lambda at, arms: dsjson(at, arms, EventId=f"e{at}")).splitlines(True)
    (tmp_path / "1.json").write_text(lines[0])
    (tmp_path / "2.json").write_text("".join(lines))
    log = rb.read_log(tmp_path)
    assert (log.rewards.tolist(), "repeat an EventId" in log.warnings[0]) == ([0, 1], True)
    for name in ("1.json", "2.json"):
        (tmp_path / name).write_text(json_lines(dsjson))
    with pytest.raises(rb.InputError, match=r"2\.json repeats 1\.json"):
        rb.read_log(tmp_path)


def menu(tag, price):
    """Six events that offer three drinks in turn, and play the first."""
    text = ""
    for event in range(6):
        for at in range(3):
            drink = list(ARMS)[(event + at) % 3]
            own = f"'{tag(event, at, drink)}| {drink} price:{price(event)}"
            text += "0:1:0.3 " * (at == 0) + f"{own}\n"
        text += "\n"
    return text


def test_a_tag_names_an_arm_whose_features_change(tmp_path_factory):
    log = read(tmp_path_factory, menu(lambda event, at, drink: drink, lambda event: event))
    assert (log.arm_names, log.actions.tolist()) == (("cola", "soup", "tea"), [2, 0, 1] * 2)
    assert log.arm_features.sum(axis=1).tolist() == pytest.approx([4.5] * 3)
    assert "has their mean" in log.warnings[0]


@pytest.mark.parametrize("tag", ["{1}", "slot{1}", "event{0}", "event{0}-{1}"])
def test_a_tag_that_names_an_event_or_a_position_is_no_arm(tmp_path_factory, tag):
    log = read(tmp_path_factory, menu(tag.format, lambda event: 1))
    assert [log.arm_names[arm].split()[0] for arm in log.actions] == [*ARMS] * 2


def test_tags_that_may_name_arms_or_positions_are_refused(tmp_path_factory):
    with pytest.raises(rb.InputError, match="arms or positions"):
        read(tmp_path_factory, menu(lambda event, at, drink: "LMR"[at], lambda event: 1))


def test_prices_that_pass_between_tags_do_not_replace_them(tmp_path_factory):
    def prices(tag):
        lines = (
            f"'{tag}{at + 1}| price:{(event + at) % 3 + 5}\n" for event, at in np.ndindex(6, 3)
        )
        return "\n".join("0:1:0.3 " + "".join(own) for own in zip(lines, lines, lines, strict=True))

    assert read(tmp_path_factory, prices("sku")).arm_names == ("sku1", "sku2", "sku3")
    assert read(tmp_path_factory, prices("slot")).arm_names == ("price:5", "price:6", "price:7")
    with pytest.raises(rb.InputError, match="arms or positions"):
        read(tmp_path_factory, prices(""))


def test_two_spellings_of_an_arm_are_asked_about(tmp_path_factory):
    text = "0:1:0.5 'Tea| x\n'soup| y\n\n0:1:0.5 'tea| x\n'soup| y\n"
    with pytest.raises(rb.InputError, match=r"'Tea', 'tea'.*--labels"):
        read(tmp_path_factory, text)
    assert read(tmp_path_factory, text, labels="exact").arm_names == ("Tea", "soup", "tea")
