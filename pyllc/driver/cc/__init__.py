"""`pyllc-cc` and `pyllc-c++`: clang plans a build and makes the IR, and pyllc takes the place of its back end."""
