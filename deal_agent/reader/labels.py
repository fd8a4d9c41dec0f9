"""What the models predict for each sentence, in the order of their outputs."""

KINDS = ("none", "objection", "accept", "pain", "need", "question", "promise")
NONE, OBJECTION, ACCEPT, PAIN, NEED, QUESTION, PROMISE = range(len(KINDS))

CATEGORIES = (
    "price",
    "competitor",
    "security",
    "technical",
    "timeline",
    "authority",
    "legal",
    "adoption",
    "trust",
)
