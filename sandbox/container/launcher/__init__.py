"""Starts and watches one program, as process 1 of its container. See docs/container.md.

Standard input brings the orders, then the program's input, and its end stops the program. Standard output is the
event stream. Standard error takes two lines of JSON to the host: that the program is about to start, and the report.
"""
