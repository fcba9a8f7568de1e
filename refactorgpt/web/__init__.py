"""The page and the JSON API."""

import atexit

from flask import Flask

from refactorgpt import resources
from refactorgpt.config import Settings
from refactorgpt.jobs.logs import start_logging
from refactorgpt.web import (
    access,
    api,
    downloads,
    errors,
    guards,
    history,
    learning,
    model_page,
    operations,
    pages,
    reports,
    templating,
)
from refactorgpt.web.services import Services

MOST_REQUEST_BYTES = 8 << 20


def create_app(settings: Settings | None = None, is_warm: bool = True) -> Flask:
    """With `is_warm`, the compiler and a worker are started before the first paste asks for them."""
    settings = settings or Settings.from_environment()
    start_logging(settings)
    app = Flask(__name__, template_folder=resources.TEMPLATES, static_folder=resources.STATIC)
    app.config.update(MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MOST_REQUEST_BYTES)
    services = app.extensions["refactorgpt"] = Services(app, settings, is_warm)
    atexit.register(services.close)
    for part in (guards, errors, templating):
        part.install(app)
    for module in (access, api, pages, history, model_page, downloads, learning, reports, operations):
        app.register_blueprint(module.bp)
    return app
