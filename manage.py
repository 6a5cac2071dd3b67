#!/usr/bin/env python
from regression_site.cli import main

if __name__ == "__main__":
    main()
