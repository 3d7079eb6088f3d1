"""Half-open ranges on a line."""


class Span:
    def __init__(self, start, end):
        if end < start:
            raise ValueError("a span cannot end before it starts")
        self.start = start
        self.end = end

    def __eq__(self, other):
        return isinstance(other, Span) and (self.start, self.end) == (other.start, other.end)

    def __lt__(self, other):
        return (self.start, self.end) < (other.start, other.end)

    def __hash__(self):
        return hash((self.start, self.end))

    def __contains__(self, point):
        return self.start <= point < self.end

    def __repr__(self):
        return f"Span({self.start}, {self.end})"


def merge(spans):
    """Join the spans that overlap or touch, in order of their start."""
    merged = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, span.end)
        else:
            merged.append(span)
    return merged


def coverage(spans, whole):
    """Return the share of whole that the spans cover."""
    return sum(span.end - span.start for span in merge(spans)) / (whole.end - whole.start)
