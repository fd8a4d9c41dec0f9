"""`make real-model`: calls, a price list and a proposal for a real language model, served on this machine."""
