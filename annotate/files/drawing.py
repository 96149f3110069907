"""Charts as files, all in one style."""

import io
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CONTENT_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}
INK, GUIDE = "#14655f", "#888"
_STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,  # a name with two dollar signs is no formula
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_drawing = threading.Lock()  # matplotlib's settings are shared between threads


def render(draw: Callable[["Figure"], None], extension: str) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    content = io.BytesIO()
    with _drawing, matplotlib.rc_context(_STYLE):
        figure = Figure(layout="constrained")
        draw(figure)
        figure.savefig(content, format=extension, dpi=200)
    return content.getvalue()
