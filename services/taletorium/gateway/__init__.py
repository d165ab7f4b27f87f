"""The public API. It alone holds state, and it runs no model."""
