"""Measurements on real corpora. Run each as `python -m benchmarks.NAME CORPORA`."""
