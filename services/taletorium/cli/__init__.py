"""The `taletorium` command. It wires the services together, and is a client of the gateway."""
