"""The web pages. They read through the projections, and post to the routes of the API."""
