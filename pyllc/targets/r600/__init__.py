"""AMD's Evergreen and Cayman GPUs: no calls, no stack, structured control flow and groups of five operations."""
