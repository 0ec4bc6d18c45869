"""Notices what a conversation holds that is worth remembering, with no model."""
