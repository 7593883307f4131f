"""Where the annotator should look. Flags never change text."""
