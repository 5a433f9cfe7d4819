"""Lesson 11: your own data."""
