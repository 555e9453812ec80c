"""The durable engine: it records a workflow's steps, and resumes the workflow after a crash."""
