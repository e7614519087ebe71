"""Name the writers of unlabelled documents from labelled ones, or say that none of them fits."""
