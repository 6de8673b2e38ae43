"""People who come by one link, as from Prolific, and get their seats on joining."""
