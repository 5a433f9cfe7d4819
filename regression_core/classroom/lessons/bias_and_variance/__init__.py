"""Lesson 15: bias and variance."""
