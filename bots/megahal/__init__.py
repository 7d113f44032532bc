"""MegaHAL (Hutchens and Alder, 1998): replies grown from two Markov models."""
