"""Turn a file into clean ink.

`decode` reads a page from a file. `find` runs the other stages on it: `threshold`, `components`,
`ruling`, `classification`, `contours`, `skew`, `scale`, `lines`, `text_regions` and `printed`.

Many lengths are given in *sizes*. One size is about the height of a small letter on the page at
hand (see `scale`), so such lengths do not depend on the resolution of the scan.
"""
