"""Code that sample patches carry. Each public function of habits, runner, values and leaks is one kind of fix."""
