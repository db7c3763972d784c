"""What any part may use: errors, options, processes, and the plumbing of the commands."""
