"""The p-values of Pillai's trace, Σx, and of the Hotelling-Lawley trace, Σx/(1 - x).

The s roots x of H (E + H)⁻¹ have a density proportional to Π x^m (1 - x)^n Π |x_i - x_j|. Weigh it
by a product over the first k roots, and integrate by parts (Aomoto 1987). That links the weighted
law for k with those for k - 1 and k + 1, and gives s + 1 linear differential equations.
"""
