"""What needs a program or the network: remote bases, Helm charts and external plugins."""
