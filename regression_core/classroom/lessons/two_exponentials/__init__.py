"""Lesson 7: two exponentials."""
