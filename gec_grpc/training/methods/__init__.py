"""Published methods that are trained and compared here, but not served."""
