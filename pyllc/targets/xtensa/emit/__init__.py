"""The output of Xtensa: instructions, literals and veneers."""
