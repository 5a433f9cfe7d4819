"""Lesson 2: the line from running sums."""
