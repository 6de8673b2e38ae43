"""What a study says of its corpus, and how many more items would say it better."""
