"""Finds a plot, recasts it, and retells it a page at a time."""
