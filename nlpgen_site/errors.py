class Refusal(Exception):
    """Something the user asked for cannot be done. The message names the cause, in their terms.

    Commands print it without a traceback, and pages show it.
    """
