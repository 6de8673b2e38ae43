"""What an annotator may open, is sent and sends back."""
