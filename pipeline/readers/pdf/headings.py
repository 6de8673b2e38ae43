"""Which lines are set as headings are. Whether prose follows them is asked later."""

import re
from collections.abc import Iterable

from pipeline.readers.outline import split_number
from pipeline.readers.pdf.body import Body
from pipeline.readers.pdf.columns import Column
from pipeline.readers.pdf.fonts import is_bold
from pipeline.readers.pdf.lines import Line
from pipeline.readers.pdf.wording import is_known_heading
from pipeline.text.mending import is_unfinished

LETTERED = re.compile(r"[A-H]\.? (?=[A-Z])")
WORD = re.compile(r"[^\W\d_]{2,}")
_ORNAMENT = re.compile(
    r"^[■▪▶►◆\ufffd] ?(?=[A-Z]{4})|(?:(?<=^\d)|(?<=^\d\.\d)|(?<=^\d\.\d\.\d)) ?\|(?= ?\w)"
)
_BULLET = re.compile(r"^\ufffd(?= [A-Za-z]{2})")
_MOST_LINES = 3


def mark_bookmarks(columns: Iterable[Column], bookmarks: list[tuple[int, str]]) -> None:
    """Notes on the lines that print a bookmark's words how deep it is."""
    depths = {_letters(words): depth for depth, words in bookmarks if WORD.search(words)}
    for column in columns if depths else ():
        letters = [_letters(line.text) for line in column.lines]
        for start, line in enumerate(column.lines):
            line.is_lead_bookmarked = bool(line.lead) and _letters(line.lead) in depths
            for end in range(start + 1, start + 1 + _MOST_LINES):
                if letters[start] and (depth := depths.get("".join(letters[start:end]))):
                    line.bookmark = depth
                    for rest in column.lines[start + 1 : end]:
                        rest.ends_bookmark = True
                    break


def _letters(text: str) -> str:
    plain = text.replace("ﬁ", "fi").replace("ﬂ", "fl").replace("ﬀ", "ff")
    return "".join(filter(str.isalpha, split_number(plain.strip())[1].casefold()))


def without_ornament(text: str) -> str:
    """As in “■ RESULTS” and “3 | RESULTS”. A sign with no name before an item is its bullet."""
    return text if text[0].islower() else _BULLET.sub("•", _ORNAMENT.sub("", text, count=1))


def is_all_bold(line: Line) -> bool:
    """But for a Greek letter or two, which bold fonts often lack."""
    plain = sum(count for font, count in line.fonts.items() if not is_bold(font))
    return bool(line.fonts) and plain <= (0 if line.lead else min(2, line.fonts.total() // 12))


def is_strong(line: Line, body: Body) -> bool:
    is_coloured = line.colour != body.colour and not line.fonts[body.font]
    return line.size > body.size + 0.5 or is_all_bold(line) or is_coloured


def _is_set_apart(line: Line, body: Body) -> bool:
    is_other_font = line.fonts[body.font] <= (0 if line.lead else line.fonts.total() // 25)
    return line.size > body.size + 0.5 or is_other_font or line.text.isupper()


def continues_heading(heading: list[Line], line: Line, body: Body) -> bool:
    if line.ends_bookmark:
        return True
    first, text = heading[0], " ".join(above.text for above in heading)
    is_alike = line.font in first.fonts or (is_all_bold(line) and is_all_bold(first))
    is_new = line.bookmark or split_number(line.text)[0] or LETTERED.match(line.text)
    if not is_alike or is_new or len(heading) == _MOST_LINES or not _is_set_apart(line, body):
        return False
    had_room = heading[-1].width + line.size * len(line.text.split()[0]) < 0.5 * body.width
    is_whole = (
        is_known_heading(text) or had_room or (text.isupper() and not line.text[:9].isupper())
    )
    return line.text[0].islower() or not is_whole


def is_heading(line: Line, body: Body, close_above: Line | None) -> bool:
    number, words = split_number(line.text)
    is_sentence_cut = bool(close_above and is_unfinished(close_above.text)) and not (
        close_above and (close_above.bookmark or _is_set_apart(close_above, body))
    )
    if line.bookmark and not is_sentence_cut and line.size > 0.75 * body.size:
        return _is_set_apart(line, body) or not line.text.endswith(".")
    if not _is_capitalised(words) or 2 * sum(map(len, WORD.findall(words))) < len(words):
        return False
    if is_known_heading(line.text):
        return _is_set_as_heading(line, body, close_above)
    if is_sentence_cut or line.widest_gap > 3 or "=" in words or len(words) > 130:
        return False
    if not _is_set_apart(line, body):
        # It may be underlined, or marked by nothing but the room around it.
        is_short = (
            line.width < 0.75 * body.width and len(words.split()) <= 9 and not line.widest_gap > 1.5
        )
        return close_above is None and is_short and words[-1].isalnum() and not line.lead
    is_marked = is_strong(line, body)
    is_under_heading = close_above is None or is_known_heading(close_above.text)
    if line.size < (0.78 * body.size if is_all_bold(line) else body.size - 1.1):
        return False
    is_open_ended = not words.endswith((".", ",", ";"))
    if number or LETTERED.match(words):
        return is_marked or (is_under_heading and is_open_ended)
    if line.widest_gap > 1:
        return False
    if is_under_heading:
        return is_marked or words.isupper() or is_open_ended
    if close_above and is_all_bold(line) and line.left > close_above.left + 0.5 * line.size:
        return True  # A run-in heading that fills its paragraph's first line.
    # A double-spaced manuscript leaves no more room above a heading than above any line.
    return is_open_ended and (is_marked or body.leading > 1.45 * body.size)


def _is_capitalised(words: str) -> bool:
    """“mRNA” and “3D” open headings too."""
    return words[:1].isalnum() and not words.partition(" ")[0][:3].islower()


def _is_set_as_heading(line: Line, body: Body, close_above: Line | None) -> bool:
    """For words that usually are a heading, little else is asked."""
    # A table's bold "Results" is small too, but has neither a number nor capitals.
    is_marked = not line.fonts[body.font] and (line.text.isupper() or split_number(line.text)[0])
    if line.size < body.size - (1.6 if is_marked else 0.6):
        is_plain = line.text.lower() in ("abstract", "references")
        is_strong_enough = is_all_bold(line) and line.size > 0.7 * body.size and not line.widest_gap
        return close_above is None and (is_plain or is_strong_enough)
    if not _is_set_apart(line, body):
        is_free = close_above is None or not is_unfinished(close_above.text)
        is_short = len(line.text.split()) <= 4 and line.width < 0.7 * body.width
        return is_free and is_short and not line.text.endswith((".", ","))
    if close_above is None or is_all_bold(line):
        return True
    return _is_set_apart(close_above, body) or not is_unfinished(close_above.text)
