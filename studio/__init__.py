"""The workspace and its store, the Label Studio client, projects and the local server."""
