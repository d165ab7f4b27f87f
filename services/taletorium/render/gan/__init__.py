"""The word-level story GAN: one network, for the setting painter and for the experiment."""
