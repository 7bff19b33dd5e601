"""Writers, one module per output format. A writer renders each `Analysis` as text."""
