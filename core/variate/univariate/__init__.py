"""What the four noncentral laws share."""
