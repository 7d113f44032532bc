#!/usr/bin/env python
from contest.site.cli import main

if __name__ == "__main__":
    main()
