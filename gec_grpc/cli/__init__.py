"""The `gec-grpc` command."""
