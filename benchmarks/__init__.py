"""How fast Wardiary is, as ratios measured in one run: `python -m benchmarks --help`."""
