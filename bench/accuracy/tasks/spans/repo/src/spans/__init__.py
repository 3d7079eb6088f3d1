from .span import Span, coverage, merge

__all__ = ["Span", "coverage", "merge"]
