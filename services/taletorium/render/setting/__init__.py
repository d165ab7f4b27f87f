"""The setting behind a painted page: the story GAN decides it from words, and drawing code finishes it."""
