"""Lesson 14: why squares?"""
