"""What a verdict trusts: confirming witnesses, checking certificates, settling the verdict."""
