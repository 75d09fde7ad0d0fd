material_model_sources = files('albedos.cpp')
