"""Chat and embedding models: any OpenAI-compatible endpoint, or one in this process."""
