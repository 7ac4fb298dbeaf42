"""Reading a spreadsheet of past missions. The Hebrew and Russian words here are model-made."""
