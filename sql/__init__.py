"""DuckDB views and named analyses over the lake."""
