import pytest
from tests.pipeline import support
from tests.pipeline.support import WSC

desk = support.desk
CHEAP = ["backfill", "--experiment", "cheap.toml"]


@pytest.fixture
def grown(desk):
    for date, count in (("2021-03-01", 4), ("2022-03-01T18:00", 10), ("2023-03-01", 20)):
        assert desk("collection", "add", "exam", desk.problems(count), "--date", date).code == 0


def test_three_snapshots_by_two_weights_give_six_versions_and_the_second_weight_loads_no_model(desk, shared_data):
    for file in WSC:
        desk("collection", "add", "wsc", shared_data / "wsc" / file, "--date", f"{file[13:17]}-06-01")
    for name, weight in (("a", 1), ("b", 2)):
        desk.write(f"{name}.toml", f'lm.model = "distilroberta-base"\nhunt.sources = []\npsl.w_lm = {weight}')
    options = ["--from", "2016-06-01", "--to", "2019-06-01", "--no-airflow", "--json"]
    first = desk("backfill", "--experiment", "a.toml", *options).json
    assert [run["stages"]["lm_scores"]["computed"] for run in first] == [273, 10, 2]
    second = desk.apart("backfill", "--experiment", "a.toml", "--experiment", "b.toml", *options)
    assert "torch" not in second.modules
    assert sorted(run["version"] for run in second.json) == desk.versions and len(desk.versions) == 6
    assert [run["stages"]["beliefs"]["computed"] for run in second.json] == [0, 273, 0, 10, 0, 2]
    assert {name for run in second.json for name, stage in run["stages"].items() if stage["computed"]} <= {
        "beliefs",
        "predictions",
    }
    assert [desk.latest("wsc", name) for name in "ab"] == [run["version"] for run in second.json[-2:]]


@pytest.mark.parametrize(
    ("dates", "years"),
    [
        ([], [2021, 2022, 2023]),
        (["--from", "2022-02-28", "--to", "2022-03-01"], [2021, 2022]),
        (["--from", "2022-03-01", "--to", "2023-02-28"], [2022]),
        (["--from", "2000-01-01", "--to", "2021-03-01"], [2021]),
        (["--from", "2024-01-01"], [2023]),
    ],
)
def test_a_date_means_the_newest_snapshot_on_or_before_it(desk, grown, dates, years):
    assert [int(row["as_of"][:4]) for row in desk(*CHEAP, *dates, "--dry-run", "--json").json] == years
    assert desk.versions == []


def test_an_old_and_smaller_snapshot_is_no_regression_and_never_moves_latest(desk, grown):
    (newest,) = desk(*CHEAP, "--from", "2024-01-01", "--no-airflow", "--json").json
    done = desk(*CHEAP, "--to", "2021-12-31", "--no-airflow")
    assert done.code == 0 and "2021-03-01" in done.out
    assert (len(desk.versions), desk.latest()) == (2, newest["version"])


def test_a_rejected_snapshot_does_not_hold_up_the_later_ones(desk):
    for year, count in ((2021, 10), (2022, 3), (2023, 11)):
        desk("collection", "add", "exam", desk.problems(count), "--date", f"{year}-01-01")
    done = desk(*CHEAP, "--no-airflow")
    assert done.code == 1 and "1 of 3 runs published nothing. In the first, stage 'validate' failed" in done.err
    assert "failed at validate" in done.out and len(desk.versions) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--experiment", "absent"], "unknown experiment 'absent'"),
        (["--experiment", "other/cheap.toml"], "have the same name"),
        (["--collection", "exan"], "did you mean 'exam'"),
        (["--to", "2020-01-01"], "no snapshot for these dates"),
        (["--from", "2023-01-01", "--to", "2022-01-01"], "swap them"),
        (["--from", "yesterday"], "this is no date"),
    ],
)
def test_bad_input_is_refused_before_any_run(desk, grown, options, message):
    before = desk.contents()
    done = desk(*CHEAP, *options, "--no-airflow")
    assert done.code == 2 and message in done.err
    assert desk.contents() == before
