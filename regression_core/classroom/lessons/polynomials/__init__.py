"""Lesson 4: polynomials."""
