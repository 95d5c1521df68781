"""The parts of `freeze.py` and `thaw.py`, which make the proving ground's scenes."""
