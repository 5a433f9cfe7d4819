"""One package a lesson, holding its figures and its exercises."""
