"""What is true of the corpus, from the model's labels on all of it and people's on a sample."""
