"""Telling who wrote a text.

The `store` cuts documents into passages, and the `index` lists those that hold each of their
`features`. For a question, `stats` and the `counter` give each author's counts, `measures` compares
them with what is expected, and `scoring` weighs that into the `ranking` and its `explanation`.
A long question is also put to the `layer`: an `svm` and `delta`, fitted to the documents held.
"""
