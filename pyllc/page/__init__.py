"""The page of `-html`."""
