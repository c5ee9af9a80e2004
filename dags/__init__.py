"""One file for each workflow. The bundle points here."""
