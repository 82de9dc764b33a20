"""Enumeration takes one labelling of each unlabelled graph. This answers for the others.

Where every labelling can be afforded, all are run. Otherwise each graph is run under a few, and the values that
the claim compared must be the same. A further variable may name a vertex, so that one run changes with the labels
though the claim does not: the runs at all values of the further variables are pooled before they are compared.
"""
