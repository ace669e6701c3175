"""From a file to what a command needs, in four steps.

`source` gives bytes or text, `formats` turns them into frames of rows, `header` finds the names
among the first rows, and `shapes` makes a matrix, a data set, prices, draws or chains of the rest.
"""
