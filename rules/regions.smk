TABLES["regions"] = []
