import nlpgen_site  # noqa: F401  (It lets released names import.)
