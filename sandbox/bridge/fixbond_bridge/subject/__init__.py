"""The side that runs the code under test. That code can rewrite all of this, so no guarantee rests on it."""
