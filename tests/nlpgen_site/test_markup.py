import re

import pytest

from nlpgen_site.markup import direction, rendered


def tags(html):
    return set(re.findall(r"<(\w+)", html))


@pytest.mark.parametrize(
    "text",
    ["![cat](/cat.png)", "[here](/there)", "[note]: /there", "<img src=/cat.png>", "<ab:cd>"],
)
def test_what_would_load_or_hide_something_stays_as_written(text):
    html = rendered(text)
    assert tags(html) == {"p", "span"}
    assert text.replace("<", "&lt;").replace(">", "&gt;") in html


def test_code_outside_a_fence_keeps_its_indentation():
    assert "def f():\n    return 1" in rendered("def f():\n    return 1")


def test_a_list_keeps_its_own_numbers():
    assert re.findall(r'<li value="(\d+)"', rendered("1. a\n1. b\n5. c")) == ["1", "1", "5"]


def test_a_table_loses_no_cell_and_needs_no_style():
    whole = rendered("| a | b |\n|--:|:-:|\n| 1 | 2 |")
    assert "table" in tags(whole)
    assert "style" not in whole
    ragged = rendered("So:\r\n\r\n| a | b |\r\n|---|---|\r\n| 1 | 2 | <third> |\r\n\r\nDone.")
    assert tags(ragged) == {"p", "span", "pre", "code"}
    assert "| a | b |\n|---|---|\n| 1 | 2 | &lt;third&gt; |</code>" in ragged


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("RT @someone: الطقس اليوم جميل", "rtl"),
        ("שלום עולם", "rtl"),
        ("The word שלום means peace.", "auto"),
        ("", "auto"),
    ],
)
def test_a_text_goes_the_way_that_most_of_its_words_do(text, found):
    assert direction(text) == found
