"""Makes the faces of Pewter's API from its description: see ../README.md."""
