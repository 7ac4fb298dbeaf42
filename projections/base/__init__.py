"""What every projection is written with: a reading, names, paging and a translator."""
