"""Lesson 8: nonlinear fits."""
