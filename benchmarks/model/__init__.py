"""Modelled cost of aarch64 code on a machine with no Arm core. See benchmarks/README.md."""
