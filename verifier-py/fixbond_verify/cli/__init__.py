"""The `fixbond-verify` command."""
