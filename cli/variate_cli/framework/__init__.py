"""What turns a plain function into a command."""
