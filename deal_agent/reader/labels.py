"""What the models predict for each sentence, in the order of their outputs."""

from memory import CATEGORIES

KINDS = ("none", "objection", "accept", "pain", "need", "question", "promise")
NONE, OBJECTION, ACCEPT, PAIN, NEED, QUESTION, PROMISE = range(len(KINDS))

__all__ = ["ACCEPT", "CATEGORIES", "KINDS", "NEED", "NONE", "OBJECTION", "PAIN", "PROMISE", "QUESTION"]
