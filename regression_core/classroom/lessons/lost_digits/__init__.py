"""Lesson 10: lost digits."""
