"""The provers. They search for proofs, and nothing that they find counts until the kernel has checked it."""
