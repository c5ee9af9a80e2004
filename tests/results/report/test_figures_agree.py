"""The report against `explain` and the SQL views, on every problem of WSC285 with the paper's scores and texts."""

import json
import re

import pytest
from rich.console import Console
from tests.results.report.test_in_browser import open_everything, words_in
from tests.results.support import DECISIVE, Reader
from tests.results.weeks import keeper

from winohunt.results.explainer import Explainer
from winohunt.results.printing import long_form

pytestmark = pytest.mark.services

READ_ROWS = """return [...document.querySelectorAll(".problem")].map((row) => {
  const texts = (selector) => [...row.querySelectorAll(selector)].map((each) => each.textContent);
  return {
    result: texts(".result > *"), shares: texts(".beliefs .share"), trail: texts(".trail b"),
    rules: texts(".rules td:nth-child(n + 3)"),
    marked: row.querySelectorAll(".statement mark:not(.none)").length,
    details: texts(".text small").join(" "),
  };
})"""


@pytest.fixture
def wsc(tmp_path, shared_data, capsys):
    """Small weights, so that the knowledge moves the shares without taking them to 0 or 1."""
    settings = DECISIVE | {"psl.w_knowledge": 0.5, "knowledge.parsed": 5, "knowledge.shortlist": 1}
    settings["lm.scores"] = str(shared_data / "paper" / "scores_bert.csv")
    settings["hunt.sources"] = [f"file:{shared_data / 'paper' / 'texts_picked.jsonl'}"]
    with keeper(tmp_path) as folder:
        experiment = folder.write("given.toml", "".join(f"{key} = {json.dumps(x)}\n" for key, x in settings.items()))
        problems = str(shared_data / "wsc" / "WSCollection-2019-285.xml")
        folder.do("run", problems, "--experiment", experiment, "--no-airflow")
    return Reader(tmp_path / "lake", capsys)


def printed(explanation):
    console = Console(width=10_000, color_system=None)
    with console.capture() as captured:
        console.print(long_form(explanation, is_whole=True))
    return captured.get()


def test_every_figure_is_that_of_explain_and_of_the_views(browser, wsc, tmp_path):
    def ask(sql):
        return wsc("query", sql, "--json").json

    assert wsc("report", "--output", tmp_path / "report.html").code == 0
    browser.get((tmp_path / "report.html").as_uri())
    browser.one(".problem")
    browser.execute_script("const more = document.getElementById('more'); while (!more.hidden) more.click()")
    browser.execute_script("document.getElementById('list').hidden = true")  # laying out 285 explanations is slow
    open_everything(browser)
    explanations = Explainer.of(wsc.catalogue, wsc.catalogue.find()).explain(range(285))
    answers = ask("""SELECT answer, confidence, is_correct, knowledge_answer, shares FROM answers JOIN (
        SELECT problem_id, list([lm_belief, knowledge_belief, belief] ORDER BY candidate) AS shares
        FROM beliefs GROUP BY 1
    ) USING (problem_id) ORDER BY position""")
    assert sum(row["knowledge_answer"] is not None for row in answers) > 20
    for shown, explanation, row in zip(browser.execute_script(READ_ROWS), explanations, answers, strict=True):
        text = printed(explanation)
        assert shown["result"] == [row["answer"], f"{row['confidence']:.0%}", "✓" if row["is_correct"] else "✗"]
        assert f"{row['answer']} ({shown['result'][1]})  {shown['result'][2]}" in text
        stored = [f"{x:.1%}" for each in row["shares"] for x in each[:: 1 if row["knowledge_answer"] else 2]]
        table = " ".join(re.findall(r"^  [A-Z] .*", text.partition("\nTrail")[0], re.MULTILINE))
        assert shown["shares"] == re.findall(r"[\d.]+%", table) == stored
        assert shown["marked"] == len({mark.candidate for mark in explanation.marks} - {None})
        assert shown["trail"] == re.findall(r"\d+", text.partition("\nTrail\n")[2].partition("\n")[0])
        assert shown["rules"] == re.findall(r"\d+\.\d{3}", text.partition("\nGround rules\n")[2])
        figure = r"(?:entailment|weight) \d+\.\d{3}"
        assert sorted(re.findall(figure, shown["details"])) == sorted(re.findall(figure, text))

    metrics = {row["metric"]: row for row in ask('FROM metrics WHERE "at" IS NULL')}
    (board,), (pairs,), tiles = ask("leaderboard"), ask("pair_accuracy"), words_in(browser, ".tiles dd")
    interval = f"{board['low']:.1%} to {board['high']:.1%}"
    assert tiles[0] == f"{board['accuracy']:.1%} {metrics['accuracy']['count']} of 285 {interval}"
    assert tiles[1].startswith(f"{pairs['accuracy']:.1%} {pairs['correct']} of {pairs['groups']}")
    assert tiles[2].startswith(f"{board['lm_accuracy']:.1%}")
    assert tiles[3].startswith(f"{ask('funnel')[-1]['share']:.1%}")
    assert tiles[4].startswith(f"{metrics['fixed']['count']} / {metrics['broken']['count']}")
    assert words_in(browser, ".funnel b") == [str(row["problems"]) for row in ask("funnel")]
    assert [each.get_attribute("textContent") for each in browser.all(".calibration title")] == [
        f"Confidence {row['confidence']:.1%}: {round(row['accuracy'] * row['problems'])} of {row['problems']} right"
        for row in ask("calibration")
    ]
