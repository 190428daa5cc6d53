"""The natural style: stretches of learned sentences, joined where they share an n-gram.

For each sentence the `writer` picks one of the `openings`, has a `walker` draw candidates from a
`subcorpus`, and keeps the one that the `judge` costs lowest after `repair`.
"""
