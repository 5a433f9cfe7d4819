"""Lesson 9: weights and outliers."""
