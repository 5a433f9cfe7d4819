"""Lesson 0: what regression is."""
