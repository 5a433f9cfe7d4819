"""From marks on panels to shapes, and from shapes to SVG and PNG."""
