"""From flags and files to one module's run through the pipeline."""
