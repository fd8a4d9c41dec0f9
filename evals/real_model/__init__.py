"""`make real-model`: ingest and propose against a real language model, served on this machine."""
