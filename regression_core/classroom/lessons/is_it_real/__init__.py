"""Lesson 13: whether chance alone could have made what a fit shows."""
