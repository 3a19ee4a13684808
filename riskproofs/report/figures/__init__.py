"""What the plots show, and how they become SVG and PDF."""
