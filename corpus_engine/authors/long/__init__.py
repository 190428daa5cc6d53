"""What is fitted to the documents held, to attribute long texts."""
