"""A module a format, each with `FORMAT`, `recognises(source)` and `read(source)`.

`analysis.transcripts.reading` lists them and is the way in.
"""
