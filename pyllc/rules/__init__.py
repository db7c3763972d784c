"""The rule language, which declares instructions, combines and selection."""
