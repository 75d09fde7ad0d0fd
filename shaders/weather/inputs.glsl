#include "shaders/effects/common.glsl"
#include "shaders/weather/records.glsl"

layout(std140, binding = kWeatherBlock) uniform WeatherBlock { WeatherInputs weather; };
