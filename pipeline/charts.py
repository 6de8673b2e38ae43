"""One look for every chart, the same on a page as in a paper. Slow to import, so import it late."""

import io
import textwrap
import threading
import warnings

import matplotlib
from matplotlib.figure import Figure as Chart
from matplotlib.rcsetup import cycler

COLOURS = ("#2952c8", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", "#7a7f8a")
"""Told apart with any common colour blindness."""
INK, MUTED, LINE = "#1b1e25", "#5a5f6b", "#deded8"
PAGE_WIDTH = 6.3
"""Inches: the width of the text in an ACL paper."""
PHONE_WIDTH, PHONE_EXTRA_HEIGHT = 4.0, 0.8

matplotlib.rcParams.update(
    {
        "font.size": 8.5,
        "text.color": INK,
        # A dollar sign in a label is the user's text, not mathematics.
        "text.parse_math": False,
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.edgecolor": MUTED,
        "axes.labelcolor": INK,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titlesize": 9,
        "grid.color": LINE,
        "grid.linewidth": 0.6,
        "xtick.color": MUTED,
        "ytick.color": MUTED,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "svg.hashsalt": "nlpgen",
    }
)

# Without dates, the same chart is the same bytes.
_METADATA: dict[str, dict] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_drawing = threading.Lock()


def new_chart(height: float, width: float = PAGE_WIDTH, note: str = "") -> Chart:
    """`note` is printed on the chart itself, so that a mark such as "simulated" goes with it."""
    chart = Chart(figsize=(width, height), layout="constrained")
    if note:
        chart.supxlabel(note, x=0.99, ha="right", fontsize=7.5, color=MUTED)
    return chart


def narrow(chart: Chart) -> None:
    """Lays it out for a phone, on which a page's width would shrink its text past reading."""
    chart.set_size_inches(PHONE_WIDTH, chart.get_figheight() + PHONE_EXTRA_HEIGHT)
    for note in chart.texts:
        note.set_text(textwrap.fill(note.get_text(), 66))
    for axes in chart.axes:
        axes.set_xlabel(textwrap.fill(axes.get_xlabel(), 34 // len(chart.axes)))
    rows = chart.axes[0]  # Any others share its names.
    names = [label.get_text() for label in rows.get_yticklabels()]
    width = max(18, min(28, 4 + max(map(len, names)) // 2))
    rows.set_yticks(rows.get_yticks(), [textwrap.fill(name, width) for name in names])


def rendered(chart: Chart, format: str) -> bytes:
    """As "svg" or "pdf"."""
    output = io.BytesIO()
    # Matplotlib's text layout is not safe across threads.
    with _drawing, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        chart.savefig(output, format=format, metadata=_METADATA[format])
    return output.getvalue()
