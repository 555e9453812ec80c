"""Every word that we send to a model."""
