"""The stages that propose edits."""
