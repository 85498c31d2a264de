"""Foxing's benchmarks. README.md lists them."""
