material_model_sources = files('albedos.cpp', 'illumination.cpp', 'material_record.cpp', 'slots.cpp')
