"""Stack frames: where they are made, and what is in them."""
