"""The blocks of `report.document`, written out in each format."""
