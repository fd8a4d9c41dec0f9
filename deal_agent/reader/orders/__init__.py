"""Hears which items of a price list are being bought, how many and for how long, each with a chance."""
