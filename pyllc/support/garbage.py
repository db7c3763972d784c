"""When garbage is collected. Python's own schedule would walk all rules and all live machine IR many times over.

So pyllc's processes turn it off, and collect only what is new, at times when little of that is alive.
"""

import gc


def collect_after_functions() -> None:
    """Between two functions. What survives, such as their module, moves to the middle generation."""
    gc.collect(0)


def collect_after_module() -> None:
    """Between two inputs. Only the rules and their like survive, and they are not walked again."""
    gc.collect(1)
