"""Fills in the page."""

from collections.abc import Sequence
from importlib.resources import files

import jinja2

from gec_grpc.evaluation.page.analysis import System
from gec_grpc.evaluation.page.plots import draw_plots


def write_page(systems: Sequence[System], unchanged: dict[str, float]) -> str:
    template = (files() / "report.html").read_text("utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(template).render(
        systems=systems, unchanged=unchanged, plots=draw_plots(systems)
    )
