"""`-validate`: runs a function after every pass, and names the first pass that changes what it does."""
