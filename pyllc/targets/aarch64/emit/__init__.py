"""AArch64 assembly text, with its directives and call-frame information."""
