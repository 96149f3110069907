"""Settings, URLs, the server, backups and the `intercoder` entry point."""
