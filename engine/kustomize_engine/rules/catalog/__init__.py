"""The rules. Each module has one, named `RULE`, and is found by being here."""
