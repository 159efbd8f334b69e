TABLES["modules"] = []
