"""Batching across requests, and admission."""
