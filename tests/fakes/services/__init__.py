"""Confluence, Notion, Zendesk, Google Drive and GitHub on loopback, as their documents describe."""
