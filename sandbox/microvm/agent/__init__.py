"""Process 1 of the microVM's guest. It takes one run from the host and gives it to the supervisor."""
