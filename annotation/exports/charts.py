"""An audited set's charts. Slow to import."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib import ft2font

from annotation.conclusions.charts import conclusion_chart
from annotation.conclusions.presenting import Presented
from annotation.reports.charts import study_charts
from annotation.stats.study import StudyFigures
from pipeline.charts import rendered


def charts_version() -> str:
    """Changes with what lays a chart out: matplotlib, its settings file and its font library."""
    digest = hashlib.sha256(f"{matplotlib.__version__} {ft2font.__freetype_version__}".encode())
    digest.update(Path(matplotlib.matplotlib_fname()).read_bytes())
    return digest.hexdigest()[:16]


def charts_of(
    figures: StudyFigures, conclusions: Sequence[Presented], format: str
) -> dict[str, bytes]:
    """By name."""
    drawn = {shown.name: conclusion_chart(shown) for shown in conclusions}
    return {name: rendered(chart, format) for name, chart in drawn.items() if chart} | {
        name: chart
        for name, chart in study_charts(figures, format).items()
        if name != "reliability" or figures.tables.has_tree
    }
