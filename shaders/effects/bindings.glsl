// Where effects bind what is theirs alone. Also compiled as C++.
#pragma once

// Texture units. A shader may use 16, but they need not be the first 16.
const int kPictureUnit = 32;
const int kFirstInputUnit = 33;
const int kSecondInputUnit = 34;
const int kThirdInputUnit = 35;
// What an effect's own passes leave for the shading pass or the finishing one.
const int kBloomUnit = 36;
const int kDirtUnit = 37;
const int kGhostUnit = 38;
const int kStreakUnit = 39;
const int kSunUnit = 40;
const int kLutUnit = 41;
const int kHistogramUnit = 42;
const int kFirstGatheredUnit = 70;
const int kSecondGatheredUnit = 71;
const int kLatticeUnit = 72;
const int kFadingLightUnit = 73;
const int kEarlierInstanceUnit = 74;
// Buffers that the CPU rewrites, which must stay bound: see shaders/gl/bindings.glsl.
const int kSkyAxisUnit = 43;
const int kCameraMotionUnit = 44;
const int kInstanceMotionUnit = 45;
const int kVertexMotionUnit = 46;

// Image units. Shading writes only the first two of a screen pass's four.
const int kFirstSurroundingsImage = 2;
const int kSecondSurroundingsImage = 3;
const int kLatticeImage = 7;

const int kSettingsBlock = 6;
const int kLatticeBlock = 15;

// A meter's texels: these bins of a quarter of a stop, from 2^-16 up, and then an exposure.
const int kMeterBins = 128;
// Blurs look for what may spread into a pixel by square tiles.
const int kTileSide = 8;
