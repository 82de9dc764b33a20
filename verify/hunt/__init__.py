"""The engines that look for counterexamples: enumeration, sampling, search and shrinking."""
