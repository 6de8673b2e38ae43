"""A study's whole report, the same from the command and from the browser."""

from annotation.models import Study
from annotation.reports.positions import places_of
from annotation.reports.text import report_text
from annotation.stats.fragments.figures import Groups
from annotation.stats.kappa_report import areas_data
from annotation.stats.kappas import codings_of
from annotation.stats.report import Data, report
from annotation.stats.study import StudyFigures


def report_as_data(study: Study, figures: StudyFigures, groups: Groups | None = None) -> Data:
    """With the figures by area, which need whole papers and so are not in an export."""
    data = report(figures, groups)
    if (codings := codings_of(figures)) and (places := places_of(study)):
        data["areas"] = areas_data(codings, places)
    return data


def report_as_text(study: Study, figures: StudyFigures, groups: Groups | None = None) -> str:
    places = places_of(study) if codings_of(figures) else {}
    return report_text(study.name, figures, places, groups)
