"""Tools around the compiler: the CHECK updater, and the page of `-html`."""
