"""Labels by section, venue, year and track."""

from collections.abc import Sequence
from dataclasses import replace

from nlpgen_site.plurals import counted
from pipeline.analysis.context import Context, filters_for, key_text, sentences
from pipeline.analysis.findings import Slice
from pipeline.analysis.pages.corpus import NO_VENUES
from pipeline.analysis.pages.corrected import SPLITS, as_corrected, corrected_slices
from pipeline.analysis.pages.correlated import correlation_sheet
from pipeline.analysis.tables import Cell, Column, Gap, Page, Plot, Sheet
from pipeline.models import TrackInference

MOST_VENUES_DRAWN = 6


def sections_page(context: Context) -> Page:
    slices = context.findings.slices
    by_section, title = [*slices["section"], *slices["all"]], "Labels by section"
    if context.holds_texts:
        by_section, title = list(slices["all"]), "Labels"
    page = Page(
        [
            *_corrected(context, "sections", title, by_section, "labels.section_bars"),
            Plot("sections", title, "labels.section_bars", by_section),
            _sheet(context, "sections", title, by_section),
        ]
    )
    if context.holds_texts:
        if slices["venue"]:
            page.exhibits += [
                *_corrected(context, "venues", "Labels by venue", slices["venue"]),
                _sheet(context, "venues", "Labels by venue", slices["venue"]),
            ]
        return page
    if not slices["venue"]:
        page.gaps.append(NO_VENUES)
        return page
    largest = sorted(slices["venue"], key=lambda found: -found.sentences)[:MOST_VENUES_DRAWN]
    drawn = {found.keys["venue"] for found in largest}
    both, title = slices["venue_section"], "Labels by section and venue"
    some = f", for the {len(drawn)} largest venues" if len(drawn) < len(slices["venue"]) else ""
    page.exhibits += [
        *_corrected(context, "venues", "Labels by venue", slices["venue"]),
        *_corrected(context, "sections-venues", title, both),
        Plot(
            "sections-venues",
            title + some,
            "labels.section_bars",
            [s for s in both if s.keys["venue"] in drawn],
        ),
        _sheet(context, "venues", "Labels by venue", slices["venue"]),
        _sheet(context, "sections-venues", title, both),
    ]
    return page


def years_page(context: Context) -> Page:
    years, trend = context.findings.slices["year"], context.findings.trend
    if not years or not trend:
        how = "No paper has a year. Import a table with the columns paper and year."
        return Page(gaps=[Gap("No years", how)])
    drawn_by = "labels.trend" if years[1:] else ""
    corrected = _corrected(context, "years", "Labels by year", years, drawn_by)
    sheet = _sheet(context, "years", "Labels by year", years)
    page = Page([*corrected, sheet])
    if trend.missing:
        page.notes.append(
            f"Left out: {counted(trend.missing, context.nouns.paper)} without a year."
        )
    if len(years) == 1:
        why = f"A trend needs two years or more, and the only year is {years[0].keys['year']}."
        page.gaps.append(Gap("No trend", why))
        return page
    caption = (
        f"Spearman’s ρ between a {context.nouns.paper}’s share of each label and its year. "
        "Where the years hold different venues, a trend may be a difference between those."
    )
    return replace(
        page,
        exhibits=[
            *corrected,
            Plot("years", "The trend by year", "labels.trend", years),
            sheet,
            correlation_sheet(context, "trend", "Is there a trend?", caption, [({}, trend)]),
        ],
    )


def tracks_page(context: Context) -> Page:
    slices, venue = context.findings.slices, context.venue
    if not slices["track"]:
        how = (
            "No paper has a track. Import a table with the columns paper and track. "
            "Once some papers have one, the others’ can be inferred."
        )
        return Page(gaps=[Gap("No tracks", how)])
    page = Page(
        venues=[v for v in dict.fromkeys(s.keys["venue"] for s in slices["venue_track"]) if v]
    )
    tracks, title, among = slices["track"], "Labels by track", slices["all"][0]
    if venue in page.venues:
        tracks = [found for found in slices["venue_track"] if found.keys["venue"] == venue]
        among = next(found for found in slices["venue"] if found.keys["venue"] == venue)
        title += f" in {venue}"
    first = context.findings.categories.labels[0].name
    tracks = sorted(tracks, key=lambda found: -(found.shares[first].value or 0))
    inferred, note = sum(found.inferred for found in tracks), ""
    if inferred:
        inference = TrackInference.objects.filter(corpus=context.run.corpus_id).first()
        note = sentences(
            f"The tracks of {counted(inferred, 'paper')} are inferred.",
            inference.verdict if inference else "",
        )
        page.notes.append(note)
    if without := among.papers - sum(found.papers for found in tracks):
        how = "Import their tracks, or infer them from their titles and abstracts."
        page.gaps.append(Gap(f"Left out: {counted(without, 'paper')} without a track", how))
    page.exhibits = [
        *_corrected(context, "tracks", title, tracks, "labels.track_bars"),
        Plot("tracks", title, "labels.track_bars", tracks),
        _sheet(context, "tracks", title, tracks, note),
    ]
    if inferred and slices["given_track"] and venue not in page.venues:
        given = _sheet(context, "given-tracks", "Given tracks only", slices["given_track"])
        # A search by track would list the inferred papers too.
        rows = [[replace(cell, filters=None) for cell in row] for row in given.rows]
        page.exhibits.append(replace(given, rows=rows))
    return page


def _corrected(
    context: Context, name: str, title: str, slices: Sequence[Slice], drawn_by: str = ""
) -> list[Sheet | Plot]:
    supported, cautions = corrected_slices(context, slices)
    if not supported:
        return []
    plain, is_whole = _sheet(context, name, title, supported), len(supported) == len(slices)
    sheet = as_corrected(plain, f"the labelled {context.nouns.sentence}s", cautions, is_whole)
    plot = Plot(sheet.name, sheet.title, drawn_by, supported, sheet.basis)
    return [plot, sheet] if drawn_by else [sheet]


def _sheet(
    context: Context, name: str, title: str, slices: Sequence[Slice], note: str = ""
) -> Sheet:
    """`note` says that tracks are inferred."""
    categories = context.findings.categories
    keys = [key for key in SPLITS if key in slices[0].keys] or [
        "of" if context.holds_texts else "section"
    ]
    counts = {
        **({} if context.holds_texts else {"papers": "Papers"}),
        **({"inferred": "Inferred"} if note else {}),
        "sentences": context.nouns.fitted("Sentences"),
    }
    return Sheet(
        name,
        title,
        sentences(
            f"Per cent of the labelled {context.nouns.sentence}s.",
            "Groups overlap the labels." if len(categories.all) > len(categories.labels) else "",
            context.intervals,
            note,
            context.agreement(categories.stand_in.name) if categories.stand_in else "",
        ),
        [
            *(Column(key.capitalize(), "text") for key in keys),
            *(Column(heading, "count") for heading in counts.values()),
            *(Column(c.name, "share", context.reliability_note(c)) for c in categories.all),
        ],
        [
            [
                *(Cell(key_text(k, s.keys.get(k, "All")), is_strong=not s.keys) for k in keys),
                *(Cell(getattr(s, count)) for count in counts),
                *(Cell(s.shares[c.name], filters_for(s.keys, c.filters)) for c in categories.all),
            ]
            for s in slices
        ],
    )
