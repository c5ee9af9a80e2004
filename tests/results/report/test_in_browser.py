"""The report in Debian's Chromium. Every test also fails on a console message or a request for anything else."""

import pytest
from selenium.webdriver import ActionChains, Keys
from tests.results.support import COMVE, IMAGE, ODD, SCRIPT, WINOGRAD, run_given

pytestmark = pytest.mark.services


@pytest.fixture
def show(browser, lake, tmp_path):
    def show(name, anchor="", lake=lake):
        assert lake("report", "--version", name, "--output", page).code == 0
        browser.get(page.as_uri() + anchor)
        browser.one(".problem")

    page = tmp_path / "report.html"
    browser.resize(1280, 900)
    yield show
    requests, messages = browser.requests(), browser.get_log("browser")
    assert (set(requests), messages) == ({page.as_uri()}, [])


def listed(browser):
    return browser.execute_script("return [...document.querySelectorAll('.position')].map((each) => +each.textContent)")


def search(browser, words):
    browser.one("#search").send_keys(Keys.CONTROL, "a")
    browser.one("#search").send_keys(Keys.DELETE, words)
    return listed(browser)


def open_everything(browser):
    browser.execute_script(script := "for (const each of document.querySelectorAll('details')) each.open = true")
    browser.wait(lambda: len(browser.all(".explanation")) == len(browser.all(".problem")))
    browser.execute_script(script)


def test_a_search_finds_a_problem_and_a_click_opens_its_explanation(browser, lake, show):
    show("sample/fast")
    told = lake("explain", "2", "--version", "sample/fast", "--json").json
    assert listed(browser) == list(range(12))
    assert search(browser, "zebra") == []
    assert browser.one("#count").text == "No problem matches."
    assert search(browser, "soup-2") == [7]
    assert search(browser, "11")[0] == 11
    assert search(browser, told["problem_id"][:8]) == search(browser, "BARKED dog") == [2]
    browser.one(".problem summary").click()
    shown = browser.one(".explanation").text
    assert all(told[part] in shown for part in ("text", "question", "summary"))
    assert len(browser.all(".explanation .text")) == len(told["texts"])
    shares = [float(each.text.rstrip("%")) / 100 for each in browser.all(".share")]
    expected = [each[part] for each in told["candidates"] for part in ("probability", "belief")]
    assert shares == pytest.approx(expected, abs=0.001)


def test_the_keyboard_alone_searches_filters_and_opens(browser, lake, show):
    show("sample/given")
    rows = lake.frame("predictions", "sample/given")
    wrong = sorted(rows.position[~rows.is_correct])
    ActionChains(browser).send_keys("/", "barked dog").perform()
    assert listed(browser) == [2]
    ActionChains(browser).send_keys(Keys.BACKSPACE * 10, Keys.TAB, Keys.ARROW_RIGHT).perform()
    assert listed(browser) == wrong
    ActionChains(browser).send_keys(Keys.TAB, Keys.ENTER).perform()
    assert "wrong" in browser.one(f"#problem-{wrong[0]} .explanation").text


def test_markup_in_a_problem_or_a_text_shows_as_text(browser, show):
    show("odd/hunted")
    assert search(browser, "<script>") == [0]
    assert SCRIPT in browser.one(".problem summary").text
    search(browser, "")
    open_everything(browser)
    assert browser.one(".statement").text == ODD[0]["text"].replace("[she]", "she")
    assert all(IMAGE in browser.one(f"#problem-{position} .explanation").text for position in (0, 2))
    assert browser.all("main script, main img") == []
    assert browser.execute_script("return window.struck") is None
    assert [link.get_attribute("href") for link in browser.all("#list a")] == ["https://example.org/a?b=1&c"]


def test_aligned_entities_have_their_candidates_colours(browser, show):
    show("odd/hunted", "#problem-0")
    browser.one(".explanation")
    marks = browser.all(".statement mark, .quote mark")
    colours = {mark.text: mark.value_of_css_property("color") for mark in marks}
    assert colours["Ann"] == colours["We"] != colours["Mia"] == colours["her"]


def test_a_long_list_comes_in_pages_and_a_link_opens_any_problem(browser, lake, show, tmp_path):
    rows = [{"text": f"Box {n} hit the shelf and [it] broke.", "candidates": ["box", "shelf"]} for n in range(260)]
    copy = lake.copy(tmp_path / "lake")
    run_given(tmp_path, "long", "given", rows)
    show("long/given", "#problem-255", copy)
    assert browser.one(".statement").text == "Box 255 hit the shelf and it broke."
    assert search(browser, "") == list(range(50))
    browser.one("#more").click()
    assert (listed(browser), browser.one("#count").text) == (list(range(100)), "100 of 260 problems")


@pytest.mark.parametrize("name", WINOGRAD + COMVE)
def test_every_kind_of_version_opens_and_fits_a_phone(browser, show, name):
    browser.resize(360, 740)
    show(name)
    open_everything(browser)
    assert browser.execute_script("return document.documentElement.scrollWidth") == 360
    shown = browser.execute_script("return document.getElementById('list').innerText")
    assert [slip for slip in ("undefined", "NaN", "[object") if slip in shown] == []
