"""What is kept from one run to the next: results, certificates and baselines."""
