"""From a request to its answer: plan the work, check passages, and assemble the result."""
