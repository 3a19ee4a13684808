"""What each page says, as blocks of `report.document`."""
