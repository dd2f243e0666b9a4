"""Alembic runs this, on the connection that database.py hands it."""

from alembic import context

context.configure(context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
