#!/usr/bin/env python
"""The same as the `intercoder` command."""

from annotate.site.cli import main

if __name__ == "__main__":
    main()
