"""Relates "there's no signal down there" to "works offline": unlike in words, and alike in theme."""

import numpy as np

from deal_agent.reader.arrays import Floats, load_weights, softmax

WEIGHTS = "themes"

_SHARPNESS = 20
_FLOOR = 0.1


def shared_theme(quotes: Floats, facts: Floats) -> Floats:
    """For each embedded fact and quote, the log of how much likelier than chance they share a theme."""
    weights = load_weights(WEIGHTS)
    themes = weights["themes"]
    # Taking away the usual quote, or the usual fact, leaves the subject without the manner of speaking.
    asked = softmax(_SHARPNESS * (quotes - weights["usual.quote"]) @ themes.T)
    offered = softmax(_SHARPNESS * (facts - weights["usual.fact"]) @ themes.T)
    shared: Floats = np.log(len(themes) * offered @ asked.T + _FLOOR)
    return shared
