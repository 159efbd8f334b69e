TABLES["enrichment"] = []
