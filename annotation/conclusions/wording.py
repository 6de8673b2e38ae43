"""A conclusion, or a plan to grow, in one plain sentence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from annotation.stats.conclusions.concluding import Conclusion
from annotation.stats.estimates.results import Row
from annotation.stats.figure import is_outside, misleads
from nlpgen_site.plurals import counted
from nlpgen_site.templatetags.formats import figure

if TYPE_CHECKING:
    from annotation.conclusions.growing import Growth

MOST_NAMED = 4
_OF_PART = {
    "differences": "of the difference ",
    "trends": "of the trend ",
    "coefficients": "of the coefficients ",
}


def points(margin: float) -> str:
    return f"±{100 * margin:.1f}"


def growth_sentence(growth: "Growth") -> str:
    now = "No interval yet" if growth.now is None else f"{points(growth.now)} points now"
    then = points(growth.expected)
    if growth.items:
        short = growth.margin is not None and growth.expected > growth.margin
        more = counted(growth.items, "more item")
        if growth.waiting:
            now += f", with {growth.waiting:,} still to be judged"
        return f"{now}; about {more} for {then}{', which is all that is left' * short}."
    if growth.now is None or growth.expected < growth.now - 0.0005:
        return f"{now}; about {then} once the items already drawn are judged."
    if growth.now < 1e-12:
        return "People have judged every row; no more items are needed."
    is_reached = growth.now <= (growth.margin or 0) or growth.expected <= (growth.margin or 0)
    return f"{now}; no more items are {'needed' if is_reached else 'left'}."


def headline(found: Conclusion) -> str:
    """The part that answers the most specific thing that was asked."""
    order = ("coefficients", "win_rates", "trends", "differences")
    return next((part for part in order if found.parts[part]), overview(found))


def overview(found: Conclusion) -> str:
    query = found.query
    is_group = any(row["answer"] == query.answer for row in found.parts["label_groups"])
    return "label_groups" if is_group else "shares" if query.answer else "means"


def focus(found: Conclusion, part: str) -> list[Row]:
    """A part's rows about the chosen answer, without an intercept."""
    rows = found.parts[part][part == "coefficients" :]
    return [row for row in rows if answer_name(row.get("answer")) in ("", found.query.answer)]


def answer_name(answer: object) -> str:
    return (
        ""
        if answer is None
        else "Yes"
        if answer is True
        else "No"
        if answer is False
        else str(answer)
    )


def outcome_name(found: Conclusion) -> str:
    return f"the share of “{found.query.answer}”" if found.query.answer else "the mean"


def sentence(found: Conclusion) -> str:
    part = headline(found)
    rows = focus(found, part)
    if not (known := [row for row in rows if row["estimate"] is not None]):
        return f"There is no estimate {_OF_PART.get(part, '')}yet. {rows[0]['note']}"
    if part == "coefficients":
        said = _of_regression(found, known)
    elif part in ("differences", "trends"):
        said = _of_change(found, known[0], part)
    else:
        said = _of_levels(found, known, part)
    if lacking := len(rows) - len(known):
        kind = {"coefficients": "terms", "win_rates": "systems"}.get(part, "groups")
        said += f"; there is no estimate for {lacking:,} of the {len(rows):,} {kind}"
    return f"{said[0].upper()}{said[1:]}."


def _of_levels(found: Conclusion, rows: Sequence[Row], part: str) -> str:
    def shown(value: float) -> str:
        return figure(value, 2) if part == "means" else f"{value:.1%}"

    def named(row: Row) -> str:
        """A bare number would read as one more figure."""
        is_bare = part != "win_rates" and not isinstance(row["group"], str)
        return f"{found.query.by} {row['group']}" if is_bare else str(row["group"])

    what = "the win rate" if part == "win_rates" else outcome_name(found)
    astray = [row for row in rows if _misleads(row, part)]
    if rows[0]["group"] is None:
        row = rows[0]
        said = f"allowing for the model’s errors, {what} is {shown(row['estimate'])}"
        within = f"95% interval {shown(row['low'])} to {shown(row['high'])}"
        said += f" ({'people judged every row' if _is_exact(row) else within})"
        agreed = "which is close" if _is_exact(row) or _is_outside(row) else "which is within that"
        verdict = "and would have misled" if astray else agreed
        return f"{said}; the model alone says {shown(row['model'])}, {verdict}"
    low, high = (pick(rows, key=lambda row: row["estimate"]) for pick in (min, max))
    ends = [
        shown(r["estimate"])
        + f" ({shown(r['low'])} to {shown(r['high'])})" * (not _is_exact(r))
        + f" for {named(r)}"
        for r in (low, high)
    ]
    span = ends[0] if low is high else f"from {ends[0]} to {ends[1]}"
    said = f"allowing for the model’s errors, {what} is {span}"
    if not astray:
        agreed = "close" if any(map(_is_exact, rows)) else "within the intervals"
        agreed += ", or close" * (agreed != "close" and any(map(_is_outside, rows)))
        return f"{said}; the model’s own figures are {agreed}"
    return f"{said}; the model alone would have misled about {_listed(list(map(named, astray)))}"


def _of_change(found: Conclusion, row: Row, part: str) -> str:
    def shown(value: float) -> str:
        return written(found, part, row, value)

    by, what, is_up = found.query.by, outcome_name(found), row["estimate"] > 0
    size = shown(row["estimate"]) + " points" * bool(found.query.answer)
    if part == "trends":
        size += f" for each unit of {by}"
        finding = f"{what} {'rises' if is_up else 'falls'} with {by}"
        doubt = f"{what} changes with {by}"
    else:
        size = f"difference {size}"
        one, other = f"where {by} is {row['groups'][0]}", f"where it is {row['groups'][1]}"
        finding = f"{what} is {'higher' if is_up else 'lower'} {one} than {other}"
        doubt = f"{what} {one} differs from that {other}"
    size += f"; 95% interval {shown(row['low'])} to {shown(row['high'])}"
    finding = finding if _is_clear(row) else f"the audit cannot tell whether {doubt}"
    if row["model"] is None:
        return f"{finding} ({size})"
    verdict = "which is close" if _is_outside(row) else "which is within that"
    if _misleads(row, part):
        verdict = "and would have misled"
    elif _is_unconfirmed(row):
        verdict = "and would have called it clear"
    said = shown(row["model"])
    if _is_clear(row) and row["model"] * row["estimate"] < 0:
        said = f"the opposite ({said})"
    return f"{finding} ({size}); the model alone says {said}, {verdict}"


def _of_regression(found: Conclusion, rows: Sequence[Row]) -> str:
    what = f"“{found.query.answer}”" if found.query.answer else "the score"
    more, less = ("more likely", "less likely") if found.query.answer else ("higher", "lower")
    effects = [
        f"{way} with {_listed(terms)}"
        for way, sign in ((more, 1), (less, -1))
        if (terms := [r["term"] for r in rows if _is_clear(r) and sign * r["estimate"] > 0])
    ]
    said = (
        f"{what} is {', and '.join(effects)}"
        if effects
        else f"no term is clearly related to {what}"
    )
    said = f"allowing for the model’s errors, {said}"
    if astray := [row["term"] for row in rows if _misleads(row, "coefficients")]:
        said += f"; the model alone would have misled about {_listed(astray)}"
    if claimed := [r["term"] for r in rows if _is_unconfirmed(r) and r["term"] not in astray]:
        said += f"; the model alone finds a link with {_listed(claimed)}, which is not confirmed"
    return said


def scale_of(found: Conclusion, part: str) -> int:
    """Shares, and changes in them, are shown in points."""
    is_change = part in ("differences", "trends") and found.query.answer
    return 100 if is_change or part in ("shares", "label_groups", "win_rates") else 1


def written(found: Conclusion, part: str, row: Row, value: float) -> str:
    """One of a row's numbers. A small slope, such as that for one word, gets more decimals."""
    scale = scale_of(found, part)
    if part not in ("trends", "coefficients"):
        return figure(scale * value, 1 if scale > 1 else 2)
    size = scale * max(abs(row[key] or 0) for key in ("model", "estimate", "low", "high"))
    places = next((p for p in range(2, 12) if not 0 < size < 10.0 ** (1 - p)), 12)
    return figure(scale * value, places)


def _is_clear(row: Row) -> bool:
    return bool(row["low"] > 0 or row["high"] < 0)


def _is_exact(row: Row) -> bool:
    return bool(row["high"] - row["low"] < 1e-12)


def _is_outside(row: Row) -> bool:
    return row["model"] is not None and is_outside(row["model"], row["low"], row["high"])


def _misleads(row: Row, part: str) -> bool:
    # A mean's zero is arbitrary, so its size is one step of the scale.
    size = abs(row["estimate"]) if part in _OF_PART else 1 if part == "means" else None
    interval = row["low"], row["high"]
    return row["model"] is not None and misleads(row["model"], row["estimate"], interval, size)


def _is_unconfirmed(row: Row) -> bool:
    low, high = row["model_low"], row["model_high"]
    return low is not None and (low > 0 or high < 0) and not _is_clear(row)


def _listed(names: Sequence[object]) -> str:
    shown = list(map(str, names))
    if len(shown) > MOST_NAMED + 1:
        shown[MOST_NAMED:] = [f"{len(names) - MOST_NAMED} more"]
    *first, last = shown
    return f"{', '.join(first)} and {last}" if first else last
