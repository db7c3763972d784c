"""Assembly text, and the object file that is made by reading that text back."""
