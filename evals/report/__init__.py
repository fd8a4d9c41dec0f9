"""An evaluation as tables for the terminal, and as one HTML page."""

from evals.report.page import check_destination, write_report
from evals.report.tables import Table, tables_of

__all__ = ["Table", "check_destination", "tables_of", "write_report"]
