"""The parts of the web dictionary. Its script is in `src/`, and is bundled into `dictionary.js`."""
