"""Corrects Ukrainian grammar, in the process (`engine`) or over gRPC (`client`)."""
