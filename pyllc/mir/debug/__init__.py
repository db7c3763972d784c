"""What machine IR knows of the source's variables. No part of it is an instruction or a use, so none changes code."""
