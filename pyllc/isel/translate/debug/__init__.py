"""Debug records become the bindings of debug locations."""
