"""The side that runs the tests. It never runs the code under test, and trusts nothing that the subject sends."""
