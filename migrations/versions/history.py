"""For the history: deleting that can be undone, search in any script, and the verdict of a check."""

import json
import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("runs", sa.Column("deleted_at", sa.DateTime))
    op.add_column("runs", sa.Column("searched", sa.Text, nullable=False, server_default=""))
    op.add_column("runs", sa.Column("verdict", sa.String(16)))
    connection = op.get_bind()
    read = sa.text("SELECT code, document FROM runs WHERE id = :id")
    write = sa.text("UPDATE runs SET searched = :searched, verdict = :verdict WHERE id = :id")
    for run_id in connection.scalars(sa.text("SELECT id FROM runs")).all():
        code, document = connection.execute(read, {"id": run_id}).one()
        stages = json.loads(document).get("stages", [])
        own = (stage for stage in stages if any(step["backend"] == "user" for step in stage["steps"]))
        verdict = next((stage["verdict"]["verdict"] for stage in own), None)
        searched = " ".join(unicodedata.normalize("NFKC", code).casefold().split())
        connection.execute(write, {"id": run_id, "searched": searched, "verdict": verdict})
