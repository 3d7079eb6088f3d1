"""What the judge and the subject share: frames, the closed codec, and nested requests."""
