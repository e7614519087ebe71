"""Did the writer of the known pages write the questioned one? The answer is a likelihood ratio.

`comparer.Comparer` is the way in. A method (`shapes` or `grid`) measures each sample of `writing`,
and turns a pair of them into features. A `reference`, which `calibration` fits on `trials` among a
labelled population, turns those features into a bounded ratio.
"""
