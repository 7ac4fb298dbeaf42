"""Every way in: HTTP routes, web pages and the command line."""
