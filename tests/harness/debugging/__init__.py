"""What a debugger would see: by single steps and pyelftools on every platform, and through gdb on AArch64."""
