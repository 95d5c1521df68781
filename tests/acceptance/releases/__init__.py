"""Real applications at two releases each, built from fixtures/releases and served offline."""
