"""The local reader: finds what matters in a call with no key and no hosted model."""
