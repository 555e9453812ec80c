"""Tables, migrations and search, on SQLite and Postgres."""
