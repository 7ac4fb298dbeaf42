"""What everything else is written with: refusals, text as people type it, and inputs."""
