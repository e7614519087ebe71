"""Signature verification, from scans (off-line) and from pen recordings (on-line).

`verifier.py` is the way in. `fusion.py` is the default method, and `methods.py` lists the others.
"""
