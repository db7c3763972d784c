"""`-report`: the code and the stack that each function takes."""
