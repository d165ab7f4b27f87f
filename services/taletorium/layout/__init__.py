"""Composes a page: a graph convolution network proposes boxes, and a short search refines them."""
