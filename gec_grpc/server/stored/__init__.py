"""The methods that use the database, whether they are called by gRPC or by HTTP."""
