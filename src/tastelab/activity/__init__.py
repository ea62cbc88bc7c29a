"""All that tastelab knows about recommenders: the questions, the plans and the service."""
