// Where each resource is bound. Also compiled as C++.
#pragma once

// Texture units. All features together must fit in 16.
const int kSurfaceUnit = 0;
const int kInstanceUnit = 1;
const int kLookUnit = 2;
const int kVertexUnit = 3;
const int kFaceUnit = 4;
const int kMaterialUnit = 5;
const int kTexelUnit = 6;
const int kShadowUnit = 7;
const int kLightingUnit = 8;
const int kAlbedoUnit = 9;
const int kLensUnit = 10;
const int kSourceUnit = 11;
const int kEnvironmentUnit = 12;
const int kIrradianceUnit = 13;
const int kBackdropUnit = 14;

// Image units. A screen pass's outputs take 0 to 3.
const int kTargetImage = 0;
const int kBlendHeadImage = 4;
const int kBlendHitImage = 5;
const int kBlendLinkImage = 6;
const int kFetchedImage = 8;  // plus the texture unit, on the CPU: see fetch.glsl

// Uniform blocks.
const int kViewBlock = 0;
const int kShadingBlock = 1;

// Storage blocks. A buffer that the CPU rewrites keeps its binding to itself: once it is unbound,
// NVIDIA's driver (580) takes it for idle, and writes it ahead of dispatches that have yet to run.
const int kViewStorage = 0;
const int kPieceStorage = 1;
const int kOrderStorage = 2;
const int kSegmentStorage = 3;
const int kCandidateStorage = 4;
const int kBlockStorage = 5;
const int kCounterStorage = 6;
const int kQueueStorage = 7;
const int kNearestStorage = 8;
const int kBlendCountStorage = 9;
const int kLensStorage = 10;
const int kPanoramaStorage = 11;
const int kResultStorage = 12;
const int kCopyStorage = 13;
const int kTableStorage = 40;  // plus the texture unit, up to kMaterialUnit
