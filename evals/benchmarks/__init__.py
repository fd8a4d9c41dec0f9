"""Speed and quality measurements, each run as `python -m evals.benchmarks.NAME`."""
