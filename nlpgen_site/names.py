import unicodedata

from nlpgen_site.errors import Refusal

LONGEST_NAME = 120


def checked_name(name: str, of: str) -> str:
    """The name of a corpus, run or study, trimmed."""
    name = name.strip()
    if not name:
        raise Refusal(f"The {of} needs a name.")
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise Refusal(f"A {of}’s name is one line of at most {LONGEST_NAME} characters.")
    return name


def folded(name: str) -> str:
    """The same for names that differ only in case or Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).strip()
