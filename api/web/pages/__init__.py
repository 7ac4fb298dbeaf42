"""The pages of a campaign, a module for each subject."""
