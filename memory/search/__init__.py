"""Finds the turns that answer a query, by keyword, meaning, entity and time.

    query.py      what the query asks: its subject, whom it names, and when
    index.py      one scope's turns, ready to search; built from the ledger and held by the process
    ranking.py    the searches, and how their scores are fused
    engine.py     keeps indexes fresh, and is where another memory's ranking joins ours

Nothing is ranked in SQL, so every back end gives the same results.
"""

from memory.search.engine import Search
from memory.search.model import Embedder, Hit, Ranker, Ranking, Reason, Recalled

__all__ = ["Embedder", "Hit", "Ranker", "Ranking", "Reason", "Recalled", "Search"]
