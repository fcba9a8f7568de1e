"""What every template can use."""

from typing import Any

from flask import Flask, g

from refactorgpt import chosen_model, resources, techniques
from refactorgpt.domain import metrics
from refactorgpt.reporting.html import FILTERS
from refactorgpt.web import guards, listing, presenting
from refactorgpt.web.services import services

EDITOR = "build/editor.js"


def install(app: Flask) -> None:
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(FILTERS, listing=listing.listing, headline=presenting.headline_of)
    app.jinja_env.globals.update(
        TECHNIQUES=dict(sorted(techniques.for_snippets().items(), key=lambda pair: pair[1].title)),
        METRICS=metrics.LABELS,
        csrf_token=guards.csrf_token,
        plot=presenting.plot,
    )
    app.context_processor(_surroundings)


def _surroundings() -> dict[str, Any]:
    product = services().product
    editor = EDITOR if (resources.STATIC / EDITOR).exists() else None
    return {
        "sandbox": product.sandbox,
        "model": chosen_model.applied(product.settings).model,
        "is_shared": product.settings.server.is_shared,
        "owner": g.get("owner"),
        "editor": editor,
    }
