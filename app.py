"""The WSGI entry point: `gunicorn app:app`."""

from refactorgpt.web import create_app

app = create_app()
