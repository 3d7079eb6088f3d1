title: Merging a span with one inside it cuts it short
