"""Result in, file out. Import from the module that writes the format."""
