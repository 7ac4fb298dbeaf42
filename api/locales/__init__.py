"""The catalogues of sentences in Hebrew and Russian, and what keeps them in step with the code."""
