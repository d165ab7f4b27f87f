"""Puts a painted page together: the setting, shadows, the figures from back to front, and the weather."""
