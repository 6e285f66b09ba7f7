"""What lies outside the repository: remote bases, helm and plugins."""
