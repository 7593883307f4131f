"""Carrying out the planner's steps on a page folder, for `transcribe`, `label` and `refine`."""
