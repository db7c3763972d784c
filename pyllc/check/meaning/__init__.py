"""What each instruction means, written once for plain numbers, partly known ones and a solver's terms."""
