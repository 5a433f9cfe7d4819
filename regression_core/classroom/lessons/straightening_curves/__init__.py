"""Lesson 6: straightening curves."""
