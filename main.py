"""`python main.py` opens the window; it takes the same commands as `qscope`."""

if __name__ == "__main__":
    from qscope.cli import main

    main()
