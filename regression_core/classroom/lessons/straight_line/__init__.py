"""Lesson 1: the straight line."""
