"""The gate's second check: a verdict derived again from its evidence, and a receipt checked before its release."""
