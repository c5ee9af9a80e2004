"""winohunt answers commonsense problems and shows its evidence."""
