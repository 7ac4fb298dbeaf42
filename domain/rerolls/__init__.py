"""A benny buys a fighter's latest trait roll or attack again, or the GM gives it free."""
