"""Did the writer of the known pages write the questioned one: the evidence, as a ratio."""
