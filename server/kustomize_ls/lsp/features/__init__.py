"""One file for each feature, with a `register(server)`. A module is found by being here."""
