"""Lesson 12: the uncertainty of a number that is worked out from a fit."""
