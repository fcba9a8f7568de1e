"""The page and the JSON API."""

import atexit

from flask import Flask

from refactorgpt import resources
from refactorgpt.config import Settings
from refactorgpt.web import api, downloads, errors, guards, learning, pages, reports, templating
from refactorgpt.web.services import Services

MOST_REQUEST_BYTES = 8 << 20


def create_app(settings: Settings | None = None) -> Flask:
    app = Flask(__name__, template_folder=resources.TEMPLATES, static_folder=resources.STATIC)
    app.config.update(MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MOST_REQUEST_BYTES)
    services = app.extensions["refactorgpt"] = Services(app, settings or Settings.from_environment())
    atexit.register(services.close)
    for part in (guards, errors, templating):
        part.install(app)
    for blueprint in (api.bp, pages.bp, downloads.bp, learning.bp, reports.bp):
        app.register_blueprint(blueprint)
    return app
