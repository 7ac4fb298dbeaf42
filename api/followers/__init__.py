"""What runs behind the log, in one process at a time: the reports and the webhooks."""
