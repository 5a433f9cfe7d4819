"""Lets nbval check a cell that uses `ipywidgets.interact`.

In Jupyter the plot is drawn inside the widget, and is saved as the widget's picture. nbval has no
widgets, so it sees the plot and the controls as two outputs. The saved picture keeps the plot's
alt text, and that is compared: put the plot's result in it.
"""

import pytest
from nbformat import NotebookNode
from nbformat.v4 import new_output


def pytest_itemcollected(item: pytest.Item) -> None:
    if hasattr(item, "compare_outputs") and "interact(" in item.cell.source:
        compare = item.compare_outputs
        item.compare_outputs = lambda run, saved: compare(_apart(run), _apart(saved))


def _apart(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Each plot as its alt text, followed by the controls that it was saved with, if any."""
    apart = []
    for output in outputs:
        alt = output.get("metadata", {}).get("alt")
        if alt:
            apart.append(new_output("display_data", {"text/plain": alt}))
        if not alt or output.data["text/plain"].startswith("interactive("):
            apart.append(output)
    return apart
