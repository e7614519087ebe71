"""Who wrote this page? Everything here starts from a page's embedding, its *handprint*.

`hands.Hands` is the way in. Each subpackage has one subject:

- `embedding` turns a page's ink into a vector, and fits a collection's own coordinates.
- `retrieval` ranks documents by their similarity to a query, and explains a match.
- `clustering` sorts documents into hands without labels, and finds where the hand changes.
- `identification` names the writers of unlabelled documents, from labelled ones.
- `comparison` weighs known writing against questioned writing, as a likelihood ratio.

The modules beside them hold what they share: linear algebra, nearest-neighbour search and the
detection of near-duplicates.
"""
