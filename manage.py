#!/usr/bin/env python
"""The same program as the `rex` command."""

from rex.site.cli import main

if __name__ == "__main__":
    main()
