"""Results as pictures. Importing any of these modules loads Matplotlib."""
