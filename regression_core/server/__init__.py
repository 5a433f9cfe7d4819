"""What the course adds to Jupyter Server. Installing the package turns it on."""
