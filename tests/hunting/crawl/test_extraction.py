import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from winohunt.hunting.crawl.extraction import read_page
from winohunt.hunting.crawl.faults import Refused

TEXT = "The café’s owner refused the crème brûlée because she feared it was déjà vu."


def read(body, charset="utf-8", **headers):
    headers["Content-Type"] = f"text/html; charset={charset}"
    return read_page(HtmlResponse("http://127.0.0.1/docs/page", body=body, headers=headers))


def html(body, head=""):
    return f"<html><head>{head}</head><body><article>{body}</article></body></html>"


@pytest.mark.parametrize(
    ("real", "declared"),
    [
        ("utf-8", "utf-8"),
        ("utf-8-sig", "iso-8859-1"),
        ("utf-8", "iso-8859-1"),
        ("cp1252", "iso-8859-1"),
        ("cp1252", "utf-8"),
        ("cp1252", "nonsense"),
        ("utf-16", "utf-8"),
        ("mac-roman", "macintosh"),
    ],
)
def test_a_page_reads_the_same_however_it_states_its_encoding(real, declared):
    assert read(html(f"<p>{TEXT}</p>").encode(real), declared).paragraphs == (TEXT,)


def test_a_stray_byte_spoils_nothing_else():
    assert read(html(f"<p>{TEXT} Olé.</p>").encode().replace("é.".encode(), b"\xe9.")).paragraphs == (f"{TEXT} Olé.",)


def test_a_wrapped_paragraph_stays_whole_and_loses_its_footnote_marks():
    assert read(html("<p>She refused\n it<sup>[12]</sup> because\nshe feared it.</p>").encode()).paragraphs == (
        "She refused it because she feared it.",
    )


def test_links_are_absolute_distinct_on_this_host_and_not_nofollow():
    links = ["a#one", "a#two", "/é b", "//127.0.0.2/x", "javascript:go()", "http://u:p@127.0.0.1/", "//127.0.0.1:x/"]
    body = "".join(f'<a href="{link}">x</a>' for link in links) + '<a rel="ugc nofollow" href="c">x</a>'
    page = html(body, '<base href="/other/">').encode()
    assert read(page).links == ("http://127.0.0.1/other/a", "http://127.0.0.1/%C3%A9%20b")
    assert read(page, **{"X-Robots-Tag": "noarchive, nofollow"}).links == ()


@pytest.mark.parametrize(
    ("header", "is_kept"),
    [
        ("WinoHunt : NoIndex", False),
        ("winohunt: nofollow, none", False),
        ("otherbot: nofollow, winohunt: noindex", False),
        ("unavailable_after: Wed, 03 Dec 2025 13:09:53 GMT, noindex", False),
        ("max-snippet: 20, noindex nofollow", False),
        ("max-image-preview: none", True),
        ("winohunt: nofollow, otherbot: noarchive, noindex", True),
        ("winohunter: noindex", True),
    ],
)
def test_a_directive_applies_to_the_robot_last_named(header, is_kept):
    assert bool(read(html(f"<p>{TEXT}</p>").encode(), **{"X-Robots-Tag": header}).paragraphs) == is_kept


def test_a_text_that_quotes_addresses_is_no_sitemap():
    body = f"http://127.0.0.1/a\n{TEXT}\nhttp://127.0.0.1/b\n".encode()
    page = read_page(HtmlResponse("http://127.0.0.1/notes", body=body, headers={"Content-Type": "text/plain"}))
    assert not page.is_sitemap and TEXT in " ".join(page.paragraphs)


def test_a_page_of_too_many_elements_is_refused():
    with pytest.raises(Refused, match="elements"):
        read(html("<br>" * 100_001).encode())


@given(st.sampled_from([b"", b"<html><body><p>", b"<urlset><url><loc>", b"\x1f\x8b"]), st.binary(max_size=200))
def test_any_bytes_give_a_page_that_can_be_kept_or_a_refusal(start, rest):
    try:
        page = read(start + rest)
    except Refused:
        return
    assert type(page).model_validate_json(page.model_dump_json()) == page
    assert not any("\x1b" in paragraph or "\0" in paragraph for paragraph in page.paragraphs)
