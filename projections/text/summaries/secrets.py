"""Clauses about the GM's secrets."""

from domain.engine.secrets import SecretRevealed, SecretSealed
from projections.text.summaries.telling import says

says(SecretSealed, "The GM seals a secret")
says(SecretRevealed, "this was the secret sealed in #{of}")
