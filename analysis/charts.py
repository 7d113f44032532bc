"""From a drawing function to an SVG that reads in light and dark, for an `<img>`."""

import warnings
from collections.abc import Callable
from io import StringIO
from threading import Lock
from typing import TYPE_CHECKING, Any

from django.http import HttpResponse

from analysis.tables import NOT_IN_XML, download_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SVG_TYPE = "image/svg+xml"
INK, MUTED, RULE = "#22201c", "#625d53", "#ddd7ca"
# These differ in lightness too, for readers who cannot tell the hues apart.
SERIES = ("#17665f", "#c9822b", "#6b4c9a", "#857f72")
IN_THE_DARK = dict(
    zip(
        (INK, MUTED, RULE, *SERIES),
        ("#ece9e1", "#aeaba0", "#393d38", "#7ccfc3", "#c9822b", "#b9a0e0", "#82877e"),
        strict=True,
    )
)
# The file keeps its light colours, which is all that an editor or a printer will see.
DARK_STYLE = "<style>@media screen and (prefers-color-scheme: dark) {{{}}}</style>".format(
    "".join(
        f'[style*="{paint}: {light}"]{{{paint}:{dark}!important}}'
        for light, dark in IN_THE_DARK.items()
        for paint in ("fill", "stroke")
    )
)
SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "parlour",
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": RULE,
    "legend.frameon": False,
}

# matplotlib's settings belong to the process, and requests come on many threads.
_drawing = Lock()


def svg(draw: Callable[["Axes"], object], width: float = 5.6, height: float = 3.2) -> str:
    """Sizes are in inches. Use only this module's colours: they have twins for the dark."""
    import matplotlib
    from matplotlib.figure import Figure

    # The reader's browser draws the text, so a glyph that matplotlib's font lacks is no loss.
    warnings.filterwarnings("ignore", "Glyph .* missing from font")
    file = StringIO()
    with _drawing, matplotlib.rc_context(SETTINGS):
        figure = Figure(figsize=(width, height), layout="constrained")
        axes = figure.subplots()
        axes.set_prop_cycle(color=SERIES)
        draw(axes)
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(file, format="svg", transparent=True, metadata=metadata)
    return NOT_IN_XML.sub("", file.getvalue()).replace("</svg>", DARK_STYLE + "</svg>")


def label(text: str, limit: int = 28) -> str:
    """A user's text, on one line and short enough to leave room for the chart."""
    text = " ".join(NOT_IN_XML.sub("", text).split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def svg_response(image: str, download_as: str = "") -> HttpResponse:
    if download_as:
        response = download_whole(image.encode(), download_as, "svg", SVG_TYPE)
    else:
        response = HttpResponse(image, content_type=SVG_TYPE)
    # The site's policy would strip the picture of its colours.
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response
