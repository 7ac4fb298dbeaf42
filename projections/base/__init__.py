"""What every projection is written with: a reading, paging and a translator."""
