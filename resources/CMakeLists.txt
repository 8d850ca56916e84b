ocellus_embed(tuning_files tuningFiles tuning/cpu.json tuning/default.json tuning/nvidia.json tuning/search.json)
