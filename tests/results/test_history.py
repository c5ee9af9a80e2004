"""Snapshots over time: their versions, their names, their baselines, and why accuracy moves between them."""

import random
import shutil

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.results.support import Reader
from tests.results.weeks import DATES, THANKS, WEEKS, crate, keeper

import winohunt
from winohunt.lake.versions import read_latest
from winohunt.results.accounting import pair_rows, split_change
from winohunt.results.database import files
from winohunt.results.entries import Entry

EDITS = ["add", "remove", "reword", "relabel", "roll back"]


def edited(snapshots, edit, number, chance):
    if edit == "roll back":
        return chance.choice([each for each in snapshots if each != snapshots[-1]])
    rows, place = list(snapshots[-1]), chance.randrange(len(snapshots[-1]))
    row = rows[place]
    rows[place : place + 1] = {
        "add": [crate(100 + number, chance.choice("AB")), row],
        "remove": [],
        "reword": [row | {"text": row["text"].replace("bay", f"bay {number} or"), "answer": chance.choice("AB")}],
        "relabel": [row | {"answer": chance.choice([each for each in ("A", "B", None) if each != row["answer"]])}],
    }[edit]
    return rows


def counts_between(before, after):
    old, new = ({row["id"]: row for row in rows} for rows in (before, after))
    kept = [(old[each], new[each]) for each in old.keys() & new.keys()]
    return {
        "added": len(new.keys() - old.keys()),
        "removed": len(old.keys() - new.keys()),
        "reworded": sum(was["text"] != now["text"] for was, now in kept),
        "relabelled": sum(was["text"] == now["text"] and was["answer"] != now["answer"] for was, now in kept),
    }


@pytest.mark.parametrize("seed", range(3))
def test_over_seeded_edits_the_parts_add_up_and_the_history_has_each_snapshot(tmp_path, capsys, seed):
    chance = random.Random(seed)
    snapshots = [[crate(number, chance.choice("AB")) for number in range(8)]]
    for number, edit in enumerate(["add", *chance.sample(EDITS, 5), "roll back"]):
        snapshots.append(edited(snapshots, edit, number, chance))
    dates = [f"2024-01-{day + 1:02}" for day in range(len(snapshots))]
    scores = [chance.choice([-1, -3]) for _ in range(12)]  # by position, so a row that moves may flip
    with keeper(tmp_path) as exam:
        for rows, date in zip(snapshots, dates, strict=True):
            exam.add(rows, date)
        experiment = exam.experiment("given", scores, {})
        exam.solve(experiment, dates[4], dates[-1])
        exam.solve(experiment, dates[0], dates[3])
    lake = Reader(tmp_path / "lake", capsys)
    verdicts = [
        [row["answer"] == "AB"[score < -2] for row, score in zip(rows, scores, strict=False) if row["answer"]]
        for rows in snapshots
    ]
    accuracies = [sum(each) / len(each) for each in verdicts]

    series = lake("query", "accuracy_over_time", "--json").json
    assert [row["as_of"][:10] for row in series] == dates
    assert [row["accuracy"] for row in series] == pytest.approx(accuracies)
    assert series[-1]["version"] == read_latest(lake.catalogue.lake, "exam", "given").version
    assert [lake.id(f"exam/given@{date}") for date in dates] == [row["version"] for row in series]
    for week in range(1, len(dates)):
        found = lake("compare", f"exam/given@{dates[week - 1]}", f"exam/given@{dates[week]}", "--json").json
        change = pytest.approx(accuracies[week] - accuracies[week - 1])
        assert (sum(part["change"] for part in found["parts"]), found["change"], series[week]["change"]) == (
            change,
        ) * 3
        expected = counts_between(*snapshots[week - 1 : week + 1]) | {"flipped": len(found["flips"])}
        assert {part["kind"]: part["count"] for part in found["parts"]} == expected


ROWS = st.lists(
    st.tuples(
        st.sampled_from("pqrst"), st.sampled_from([None, *"123"]), st.integers(0, 1), st.sampled_from([None, 0, 1])
    )
)


@given(ROWS, ROWS)
def test_the_parts_add_up_with_repeats_shared_ids_and_missing_labels(one, other):
    a, b = (
        [
            Entry(place, text, text, source_id, text, ("x", "y"), answer, "xy"[answer], 0.5, label, None, None)
            for place, (text, source_id, answer, label) in enumerate([*rows, ("u", None, 0, 0)])
        ]
        for rows in (one, other)
    )
    was, now = ([entry.answer == entry.label for entry in side if entry.label is not None] for side in (a, b))
    parts = split_change(pair_rows(a, b, True), sum(was) / len(was), len(now))
    assert sum(part.change for part in parts) == pytest.approx(sum(now) / len(now) - sum(was) / len(was))
    assert parts[0].count - parts[1].count == len(b) - len(a)


def test_each_part_has_its_rows_and_its_points(weeks):
    """From 6 of 8 to 5 of 10. A right row is worth 0.25 / 10, and a wrong one -0.75 / 10."""
    names = f"exam/hunted@{DATES[0]}", f"exam/hunted@{DATES[1]}"
    parts = weeks("compare", *names, "--json").json["parts"]
    assert {part["kind"]: ([row["id"] for row in part["rows"]], round(part["change"], 9)) for part in parts} == {
        "added": (["c7", "c8", "c9"], -0.025),
        "removed": (["c1"], -0.025),
        "reworded": (["c2"], -0.1),
        "relabelled": (["c3"], -0.1),
        "flipped": (["ann", "eva"], 0),
    }
    shown = " ".join(weeks("compare", *names).out.split())
    assert f"{names[0]} 8 6 of 8 75.0%" in shown and f"{names[1]} 10 5 of 10 50.0%" in shown
    assert "Relabelled 1 -10.0 Answers that flipped 2 +0.0 Change in accuracy -25.0" in shown
    assert "label: the crate → the shelf right → wrong" in shown
    assert f"a text came: “{THANKS}” (diary:3)" in shown


def test_a_flip_is_blamed_on_a_text_a_setting_or_the_model(weeks):
    def causes(a, b):
        return {flip["id"]: flip["cause"] for flip in weeks("compare", a, b, "--json").json["flips"]}

    (went,) = causes(f"exam/hunted@{DATES[1]}", f"exam/hunted@{DATES[0]}")["ann"]["texts"]
    assert (went["change"], went["text"], went["address"]) == ("went", THANKS, "diary:3")
    setting = causes(f"exam/hunted@{DATES[2]}", "exam/timid")["eva"]
    assert (setting["kind"], setting["keys"]) == ("setting", ["psl.w_knowledge"])
    both = causes("exam/plain", "exam/hunted")
    assert {name: cause["kind"] for name, cause in both.items()} == {"ann": "text", "eva": "text", "c4": "model"}
    assert "lm.scores" in both["c4"]["keys"]


def test_a_flip_names_the_fact_that_came_into_the_user_s_documents(tmp_path, capsys):
    row = {"text": "Vasquez and Thornbury came to the flat, and [she] unblocked the drain.", "answer": "A"}
    facts = "{0} is the plumber who unblocks our drains.\n\n{1} is a lawyer and never does any plumbing.\n"
    with keeper(tmp_path) as exam:
        problems = exam.write("exam.jsonl", [row | {"candidates": ["Vasquez", "Thornbury"]}])
        for names in (("Vasquez", "Thornbury"), ("Thornbury", "Vasquez")):
            exam.do("corpus", "add", exam.write("staff.txt", facts.format(*names)), "--name", "staff")
            exam.do("run", problems, "--experiment", "fast", "--set", 'hunt.sources=["corpus:staff"]', "--no-airflow")
    (flip,) = Reader(tmp_path / "lake", capsys)("compare", "--json").json["flips"]
    assert (flip["outcome"], flip["cause"]["kind"]) == ("broken", "text")
    came = [each for each in flip["cause"]["texts"] if each["change"] == "came"]
    assert came and all(each["text"] in facts.format(*names) and "staff.txt" in each["address"] for each in came)


def test_a_snapshot_lists_its_versions_and_a_rollback_repeats_them(weeks):
    rows = weeks("query", "FROM snapshots", "--json").json
    assert [(row["as_of"][:10], row["problems"]) for row in rows] == list(zip(DATES, map(len, WEEKS), strict=True))
    assert [len(row["versions"]) for row in rows] == [2, 2, 3, 2]
    assert rows[1]["versions"] == rows[3]["versions"] == sorted([weeks.id("exam/hunted"), weeks.id("exam/plain")])


def test_an_unregistered_file_makes_a_snapshot_only_when_it_changes(tmp_path, capsys):
    with keeper(tmp_path) as exam:
        one, other = (exam.experiment(name, [score] * 3, {}) for name, score in {"one": -1, "other": -3}.items())
        for count, experiment in [(2, one), (2, one), (2, other), (3, one), (2, one)]:
            rows = exam.write("exam.jsonl", map(crate, range(count)))
            exam.do("run", rows, "--experiment", experiment, "--no-airflow")
    lake = Reader(tmp_path / "lake", capsys)
    snapshots = lake("query", "FROM snapshots", "--json").json
    assert [(row["problems"], len(row["versions"])) for row in snapshots] == [(2, 2), (3, 1), (2, 1)]
    series = lake("query", "accuracy_over_time", "--json").json
    assert [row["problems"] for row in series if row["experiment"] == "one"] == [2, 3, 2]
    assert lake("compare", "--json").json["a"]["problems"] == 3


@pytest.mark.parametrize("lost", ["runs", "history"])
def test_the_history_survives_the_loss_of_either_record(weeks, tmp_path, lost):
    copy = weeks.copy(tmp_path / "lake")
    shutil.rmtree(copy.path / lost)
    assert copy("query", "accuracy_over_time", "--json").json == weeks("query", "accuracy_over_time", "--json").json
    assert copy.id(f"exam/plain@{DATES[2]}") == weeks.id(f"exam/plain@{DATES[2]}")


def test_a_date_means_the_newest_snapshot_on_or_before_it(weeks):
    assert weeks.id("exam/plain@2024-03-17") == weeks.id(f"exam/plain@{DATES[1]}") == weeks.id("exam/plain@2030-01-01")
    assert weeks.id("exam/plain@2024-03-17T23:59") != weeks.id("exam/plain@2024-03-18T00:00")
    for name, message in {
        "exam/plain@2024-03-03": "its first is of 2024-03-04",
        "exam/plain@monday": "'monday' is no date",
        "exam/plain@": "is no date",
        "latest@2024-03-11": "as in exam/plain@2024-03-11",
        "exam/plian@2024-03-11": "(exam/plain)",
    }.items():
        done = weeks("explain", "0", "--version", name)
        assert (done.code, message in done.err) == (2, True)


def test_the_default_baseline_is_the_same_experiment_s_previous_snapshot(weeks, monkeypatch):
    found = weeks("compare", "--json").json
    assert [(found[side]["experiment"], found[side]["as_of"][:10]) for side in "ab"] == [
        ("plain", x) for x in DATES[2:]
    ]
    flips = weeks("query", "flips", "--version", f"exam/hunted@{DATES[1]}", "--json")
    assert {(row["id"], row["was_version"]) for row in flips.json} == {
        (name, weeks.id(f"exam/hunted@{DATES[0]}")) for name in ("ann", "eva")
    }
    assert f"exam/hunted@{DATES[1]}" in flips.err and f"against exam/hunted@{DATES[0]}" in flips.err
    assert weeks("query", "flips", "--version", "exam/hunted", "--json").json == []
    monkeypatch.chdir(weeks.path.parent)
    catalogue = weeks.catalogue
    for version in catalogue.versions:
        database, baseline = duckdb.connect(), catalogue.baseline(version)
        database.execute(f"SET VARIABLE version = '{version.id}';" + (files("winohunt.sql") / "views.sql").read_text())
        assert database.execute("SELECT getvariable('against')").fetchone() == (baseline and baseline.id,)


def test_the_leaderboard_ranks_within_a_snapshot_and_dates_it(weeks):
    rows = weeks("query", "leaderboard", "--json").json
    assert [(row["as_of"][:10], row["experiment"], row["rank"]) for row in rows if row["experiment"] != "timid"] == [
        (DATES[week], experiment, rank)
        for week, ranks in {3: (1, 2), 2: (1, 3), 0: (1, 2)}.items()
        for experiment, rank in zip(("hunted", "plain"), ranks, strict=True)
    ]


def test_answers_are_in_words_with_the_user_s_id_and_columns(weeks):
    answers = winohunt.open_lake(weeks.path).query("FROM answers")
    assert len(answers) == len(weeks.frame("predictions"))
    row = answers.query("is_latest and experiment == 'hunted' and id == 'eva'").squeeze().rename(str.lower)
    assert list(row[["answer", "label", "lm_answer", "is_correct", "team"]]) == ["Sue", "Eva", "Eva", False, "office"]
    assert (row.text, f"{row.as_of:%F}") == ("Eva thanked Sue because she was helpful. Yes, truly.", DATES[3])


def test_any_name_of_a_user_s_column_stays_a_name(tmp_path, capsys):
    cells = {"Confidence": "high", 'a"); DROP VIEW x; --': "1", "it's {}": "2", "version": "3", "value": "4"}
    with keeper(tmp_path) as exam:
        exam.add([crate(1) | cells, crate(2)], DATES[0])
        exam.solve(exam.experiment("given", [-1, -1], {}), DATES[0], DATES[0])
    lake = Reader(tmp_path / "lake", capsys)
    first, second = lake("query", "FROM answers ORDER BY position", "--json").json
    added = {name.lower(): value for name, value in first.items() if second[name] is None and value}
    assert sorted(added.values()) == sorted(cells.values())
    assert (added["user_confidence"], added["user_version"], first["version"]) == ("high", "3", lake.id("latest"))


def test_a_query_joins_the_user_s_own_file(weeks, tmp_path):
    (file := tmp_path / "a=b.csv").write_text(
        "ID;Owner Name;cost;code\nann;Zoë;1.5;007\neva;Zoë;2;8\n7;Max;;9\n", "utf-8-sig"
    )
    sql = """SELECT owner_name, sum(cost) AS cost, min(code) AS code, count(*) FILTER (is_correct) AS n
    FROM answers JOIN mine USING (id) WHERE is_latest AND experiment = 'hunted' GROUP BY ALL"""
    found = weeks("query", sql, "--with", f"mine={file}", "--json").json
    assert found == [{"owner_name": "Zoë", "cost": 3.5, "code": "007", "n": 1}]
    (tmp_path / "empty.csv").write_text("id,cost\n")
    for option, message in {
        str(file): "write NAME=FILE",
        f"answers={file}": "already a table named",
        f"mine={tmp_path}/absent.csv": "absent.csv",
        f"mine={tmp_path}/empty.csv": "no rows",
    }.items():
        done = weeks("query", sql, "--with", option)
        assert (done.code, message in done.err) == (2, True)


def test_the_analyses_keep_their_first_columns(weeks):
    ask = winohunt.open_lake(weeks.path).query
    for name, columns in {
        "leaderboard": "collection rank experiment version labelled accuracy low high lm_accuracy",
        "accuracy_over_time": "collection experiment as_of version problems accuracy change",
        "flips": "position text was now outcome",
        "FROM versions": "version task collection experiment problems as_of published_at last_run_at age",
    }.items():
        assert " ".join(ask(name).columns).startswith(columns)
