"""The Label Studio that Headword runs itself."""
