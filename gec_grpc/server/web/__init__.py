"""The HTTP port: LanguageTool's API, the stored methods in JSON, and the editor page."""
