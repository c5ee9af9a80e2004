import json
import subprocess
import sys

import pytest

from winohunt.cli import main

TABLE = "text;candidates;answer\nZoë paid Mia as [she] lost.;Zoë|Mia;A\nZoë paid Mia as [she] won.;Zoë|Mia;\n"


@pytest.fixture
def check(tmp_path, capsys):
    def run(content, *options, name="mine.csv", encoding="utf-8"):
        (tmp_path / name).write_text(content, encoding)
        with pytest.raises(SystemExit) as stopped:
            main(["check", str(tmp_path / name), *options])
        return stopped.value.code, *capsys.readouterr()

    return run


def test_the_summary_counts_problems_groups_and_labels(check):
    code, out, err = check(TABLE)
    assert (code, err) == (0, "")
    assert out.startswith("mine: 2 problems in 1 group\n")
    assert "1 (A 1)" in out
    assert "Zoë paid Mia as [she] lost." in out
    assert "no accuracy" in check(TABLE.replace(";A", ";"))[1]


def test_json_is_a_line_a_problem_and_reads_back(check):
    code, out, _ = check(TABLE, "--json", "--format", "csv", "--encoding", "cp1252", name="a.txt", encoding="cp1252")
    shared = {"pronoun": "she", "start": 16, "candidates": ["Zoë", "Mia"]}
    assert code == 0
    assert list(map(json.loads, out.splitlines())) == [
        {"text": "Zoë paid Mia as she lost.", **shared, "label": 0},
        {"text": "Zoë paid Mia as she won.", **shared, "label": None},
    ]
    assert check(out, "--json", name="again.jsonl")[1] == out


def test_warnings_stay_off_standard_output(check):
    code, out, err = check(TABLE + TABLE, "--json")
    assert (code, len(list(map(json.loads, out.splitlines())))) == (0, 4)
    assert "line 5 repeats line 2" in err


def test_bad_rows_exit_with_2(check):
    code, out, err = check(TABLE.replace("[she]", "she"))
    assert (code, out) == (2, "")
    assert "mine.csv: line 2" in err
    assert "line 3" in err


def test_a_file_s_control_codes_do_not_reach_the_terminal(check):
    assert "\x1b" not in check(TABLE.replace("paid", "\x1b[2Jpaid"))[1]


def test_nothing_heavy_is_imported(tmp_path):
    (tmp_path / "mine.csv").write_text(TABLE, "utf-8")
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from winohunt.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "check", tmp_path / "mine.csv"], capture_output=True, check=True
    )
    modules = set(done.stdout.decode().split())
    assert "winohunt.winograd.problems.reading" in modules
    assert modules.isdisjoint({"torch", "airflow", "spacy", "pandas", "pyarrow", "httpx"})


OTHER = "Passage;Left;Right;Gold;Topic\nZoë paid Mia as [she] lost.;Zoë;Mia;B;money\n"


def test_a_refusal_names_the_columns_and_the_flags_that_then_read_the_file(check):
    code, _, err = check(OTHER)
    assert code == 2
    assert "the columns are 'Passage', 'Left', 'Right', 'Gold', 'Topic'" in err
    assert "--column text=HEADING" in err and "--column candidate1=HEADING" in err
    flags = ["--column=text=Passage", "--column=candidate1=left", "--column=candidate2=Right"]
    assert "--column text" not in (err := check(OTHER, flags[0])[2]) and "no column holds candidates" in err
    assert "--column answer=gold" in check(OTHER, *flags)[2]
    code, out, err = check(OTHER, *flags, "--column=answer=gold")
    assert (code, err) == (0, "")
    assert "1 (B 1)" in out and "also kept   topic" in out


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("text", "write ROLE=HEADING"),
        ("txt=text", "unknown role 'txt'"),
        ("answer=gold", "--column names 'gold', which is none of them"),
        ("text=story", "--column names 'story', which is none of them"),
        ("a=answer", "has no role 'a'"),
    ],
)
def test_a_wrong_column_flag_is_refused(check, flag, message):
    code, _, err = check(TABLE, "--column", flag)
    assert code == 2
    assert message in err


@pytest.mark.parametrize("header", ["id,sent0,sent1", "id,FalseSent,OptionA,OptionB,OptionC", "id,FalseSent"])
def test_a_comve_file_is_pointed_to_its_command(check, header):
    assert "winohunt comve run" in check(f"{header}\n")[2]
