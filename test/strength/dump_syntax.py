"""Reads a module in hex on each line, and prints its syntax tree. It fails on one that does not compile."""

import ast
import sys

for line in sys.stdin:
    source = bytes.fromhex(line)
    compile(source, "module", "exec")
    print(ascii(ast.dump(ast.parse(source))))
