"""Trains the local reader: `python -m deal_agent.reader.training`. Not part of the wheel."""
