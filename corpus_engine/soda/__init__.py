"""Bayes' rule on dialect: what will she call a fizzy drink, and where is she from?"""
