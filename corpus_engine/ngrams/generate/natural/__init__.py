"""The natural style: stretches of learned sentences, joined where they share an n-gram."""
