"""When garbage is collected. Python's own schedule would walk all rules and all live machine IR many times over.

So pyllc's processes turn it off, and collect only what is new, at times when little of that is alive.
"""

import gc


def set_aside() -> None:
    """Ahead of many functions. All that exists so far, such as their module, is not walked until that has ended."""
    gc.freeze()


def collect_after_functions() -> None:
    """Between two functions. What survives moves to the middle generation."""
    gc.collect(0)


def collect_after_module() -> None:
    """Between two inputs. After a small one, only the rules and their like survive, and they are not walked again."""
    if gc.get_freeze_count():
        gc.unfreeze()
        gc.collect()
    else:
        gc.collect(1)
