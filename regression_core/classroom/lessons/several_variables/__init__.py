"""Lesson 5: several variables."""
