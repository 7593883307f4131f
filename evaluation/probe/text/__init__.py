"""What the test images say."""
