"""The Parquet lake: keyed results, snapshots, versions and run records."""
