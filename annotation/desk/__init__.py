"""The annotator's desk: what they may open, and what passes to and from the judging screen."""
