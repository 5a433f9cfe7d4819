"""Lesson 3: how far to trust a line."""
