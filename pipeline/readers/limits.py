"""How much a paper or an archive may hold. Each limit is far above real use."""

from nlpgen_site.errors import Refusal

MEGABYTE = 2**20

LARGEST_PDF = 200 * MEGABYTE
LARGEST_FILE = 50 * MEGABYTE
MOST_CHARACTERS = 5_000_000
MOST_PAGES = 1_000
LARGEST_PAGE = 50 * MEGABYTE
PDF_MEMORY = 2_000 * MEGABYTE
PDF_SECONDS = 120
LARGEST_WORKBOOK = 1_000 * MEGABYTE
DEEPEST_ARCHIVE = 3
DEEPEST_FOLDER = 50
MOST_MEMBERS = 500_000
LARGEST_EXPANSION = 50_000 * MEGABYTE
EXPANSION_RATIO = 200
# Small archives are spared the ratio, as repetitive text can honestly exceed it.
FREE_EXPANSION = 50 * MEGABYTE


def largest_expansion(packed_size: int) -> int:
    return min(max(FREE_EXPANSION, EXPANSION_RATIO * packed_size), LARGEST_EXPANSION)


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise Refusal(f"its text is over the limit of {MOST_CHARACTERS:,} characters")


def check_size(size: int, largest: int) -> None:
    if size > largest:
        raise Refusal(
            f"it is too large: {size / MEGABYTE:,.0f} MB, where the limit for one paper is "
            f"{largest // MEGABYTE} MB"
        )
