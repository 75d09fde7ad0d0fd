// What shaders know about the weather, besides its settings. Also compiled as C++.
#pragma once
#include "shaders/gl/dialect.glsl"

const int kWeatherBlock = 14;
const int kShelterMapStorage = 50;
const int kShelterHeightStorage = 51;
const int kDropStorage = 52;

// Simulation time in periods. It is split on the CPU, so that a run of any length stays smooth.
struct Clock {
  uint periods;
  float fraction;
  vec2 unused;
};

struct WeatherInputs {
  // Right, down, and back up the way that precipitation comes.
  mat3x4 shelter_axes;
  vec3 wind;
  int shelter_side;
  Clock clock;  // in kParticleLife
  float gusts;
  float gust_phase;
  vec2 unused;
};

// The heights of what precipitation meets first, on a square across its way.
struct ShelterMap {
  // Of its centre, from which heights count.
  vec3 cell;
  float texels_a_metre;  // 0 if there is no such map
  vec3 offset;
  int first_height;
};

// Each camera has so many maps, from the finest.
const int kShelterMaps = 3;

// A particle is placed anew after so many seconds, so a change of wind moves it only a little way.
CONSTANT float kParticleLife = 4.0f;
// Particles fill so many shells about the eye, each twice as wide as the last and with as many.
const int kParticleShells = 5;
// The side of the box in which those of the first shell repeat.
CONSTANT float kParticleBox = 4.0f;
const int kParticleGroup = 64;
// Of the waves of `wind.gusts`.
CONSTANT float kGustHertz = 0.29f;
