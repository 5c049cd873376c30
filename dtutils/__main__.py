"""`python -m dtutils` is the `dtutils` command."""

from dtutils.commands import main

if __name__ == "__main__":
    main()
