"""The personal log of sessions: what each one was asked, did and left."""
