"""Trees of operations that rules match as a whole."""


def all_cases(vectors):
    return []
