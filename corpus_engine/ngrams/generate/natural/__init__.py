"""The natural style: stretches of learned sentences, joined where they share an n-gram.

For each sentence the `writer` picks one of the `openings`, and the length of a real message. The
`chooser` has a `walker` draw candidates from a `subcorpus`, and keeps the one that the `judge`
costs lowest after `repair`. Word classes guide both, through the model in `fluency`.
"""
