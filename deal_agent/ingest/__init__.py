"""Takes calls into a deal's memory."""

from deal_agent.ingest.batch import ingest
from deal_agent.ingest.changes import Change, changes_made_by
from deal_agent.ingest.model import IngestedFile, IngestOptions, IngestResult

__all__ = ["Change", "IngestOptions", "IngestResult", "IngestedFile", "changes_made_by", "ingest"]
