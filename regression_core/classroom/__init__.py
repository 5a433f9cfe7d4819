"""Explorers, plots, predictions and exercises for the lessons, and for writing your own."""

from .controls import Choice, Slider, steps
from .drawing.frame import Item
from .drawing.marks import (
    Band,
    Bars,
    Curve,
    Label,
    Points,
    Polygon,
    Readout,
    Segments,
    Squares,
    contours,
)
from .drawing.panel import Axis, Panel
from .drawing.shapes import Vector
from .exercise import Exercise
from .explorer import Explorer, Picture
from .plot_exercise import PlotExercise
from .plots import use_course_style
from .prediction import Prediction
from .quantity import Quantity, amount, label

__all__ = [
    "Axis",
    "Band",
    "Bars",
    "Choice",
    "Curve",
    "Exercise",
    "Explorer",
    "Item",
    "Label",
    "Panel",
    "Picture",
    "PlotExercise",
    "Points",
    "Polygon",
    "Prediction",
    "Quantity",
    "Readout",
    "Segments",
    "Slider",
    "Squares",
    "Vector",
    "amount",
    "contours",
    "label",
    "steps",
    "use_course_style",
]
