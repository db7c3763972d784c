"""The page of `-html`. docs/page.md says what it shows, and which file does what."""
