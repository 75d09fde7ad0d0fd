weather_sources = files('lens_droplets.cpp', 'shelter.cpp', 'weather.cpp')
