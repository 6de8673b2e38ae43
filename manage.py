#!/usr/bin/env python
from nlpgen_site.cli import main

if __name__ == "__main__":
    main()
